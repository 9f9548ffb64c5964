// Sorting and downloading for a table that came with the page.

import { downloadCsv } from "./csv.js";
import { OPENERS, evidenceOf, sourceIds } from "./evidence.js";
import { addTools, byRank, sortOnClick } from "./table-tools.js";

export function enhance(box) {
  const table = box.querySelector(".sb-scroll > table");
  if (!table) return;
  if ("sortable" in table.dataset) makeSortable(table);
  addTools(box, () => download(table, box));
}

function makeSortable(table) {
  const body = table.tBodies[0];
  const asWritten = [...body.rows];
  for (const heading of table.tHead.querySelectorAll("th")) {
    const rankOf = (row) => row.cells[heading.cellIndex].dataset.rank;
    if (!asWritten.some(rankOf)) continue;
    sortOnClick(heading, (direction) => {
      for (const row of direction ? [...asWritten].sort(byRank(rankOf, direction)) : asWritten) body.append(row);
    });
  }
}

function download(table, box) {
  const [head, ...rows] = table.rows;
  const texts = (row) => [...row.cells].map(plainText);
  // What a caption or a heading cites backs every row.
  const shared = [box.querySelector("figcaption"), head].filter(Boolean).flatMap(sourcesIn);
  const name = box.id || table.parentElement.getAttribute("aria-label").slice(0, 60);
  downloadCsv(name, texts(head), rows.map((row) => ({ texts: texts(row), sources: [...sourcesIn(row), ...shared] })));
}

function sourcesIn(element) {
  return [...element.querySelectorAll(OPENERS)].flatMap((opener) => {
    const { fact, source, sources } = evidenceOf(opener);
    return source ? [source] : sourceIds(fact).map((id) => sources[id]);
  });
}

function plainText(cell) {
  const copy = cell.cloneNode(true);
  for (const mark of copy.querySelectorAll(".sb-disputed, .footnote-ref, summary")) mark.remove();
  for (const part of copy.querySelectorAll("br, dt, th, td")) part.after(" ");
  for (const line of copy.querySelectorAll(":is(li, dd, tr):not(:last-child)")) line.after("; ");
  return copy.textContent.trim();
}
