// Adds sorting and a CSV download to a table in a built page.

import { downloadCsv } from "./csv.js";
import { backingOf, dissentingIds, supportingIds } from "./doubts.js";
import { factsIn, pageEvidence } from "./evidence.js";
import { addTools, byRank, headerOf, sortOnClick } from "./table-tools.js";

// The labels in a generated Sources column. Citations that the author typed are in `.sb-citation`.
const LISTED_LABELS = ".sb-label:not(.sb-citation *)";

const within = (elements, selector) => elements.flatMap((element) => [...element.querySelectorAll(selector)]);

export function enhance(box) {
  const table = box.querySelector(".sb-scroll > table");
  if (!table) return;
  if ("sortable" in table.dataset) makeSortable(table);
  addTools(box, () => download(table, box));
}

function makeSortable(table) {
  const body = table.tBodies[0];
  const asWritten = [...body.rows];
  for (const heading of headerOf(table).querySelectorAll("th")) {
    const rankOf = (row) => row.cells[heading.cellIndex].dataset.rank;
    if (!asWritten.some(rankOf)) continue;
    sortOnClick(heading, (direction) => {
      for (const row of direction ? [...asWritten].sort(byRank(rankOf, direction)) : asWritten) body.append(row);
    });
  }
}

function download(table, box) {
  const page = pageEvidence();
  const pageRecord = recordOfPage();
  const rows = [...table.rows].slice(table.tHead.rows.length);
  // What the caption and the headings use or cite applies to every row.
  const shared = [box.querySelector("figcaption"), table.tHead].filter(Boolean);
  // On a record's page, a Sources column already lists only supporting sources.
  const omitted = pageRecord ? new Set() : nonSupportingLabels(table, page);
  const texts = (row) => [...row.cells].map((cell) => plainText(cell, omitted));
  const lines = rows.map((row) => {
    const parts = [row, ...shared];
    const labels = within(parts, ".sb-label[data-source]").filter((label) => !omitted.has(label));
    const links = within(parts, ".sb-record[data-status]").map((link) => ({ name: link.textContent, page: link.href ?? link.textContent, status: link.dataset.status }));
    const { sources, doubts } = backingOf(factsIn(parts, page), page.sources, {
      named: pageRecord ? [pageRecord, ...links] : links,
      cited: labels.map((label) => page.sources[label.dataset.source]),
    });
    return { texts: texts(row), sources, doubts };
  });
  downloadCsv(box.id || table.parentElement.getAttribute("aria-label").slice(0, 60), flatHeadings(table, omitted), lines);
}

/** Each column's heading, after those that span it: `Outer: inner`. */
function flatHeadings(table, omittedLabels) {
  const levels = [...table.tHead.rows].map((row) => [...row.cells].flatMap((cell) => Array(cell.colSpan).fill(plainText(cell, omittedLabels))));
  return levels[0].map((_, at) => levels.map((level) => level[at]).filter(Boolean).join(": "));
}

/** The record that this page is about, if it is a record's page. */
function recordOfPage() {
  const title = document.querySelector(".sb-crumb + h1");
  const status = document.querySelector(".sb-meta > .sb-badge")?.dataset.status;
  return title && { name: title.textContent, page: new URL(".", location).href, status };
}

/** The labels in a table's Sources column whose sources only disagree, or were only searched. */
function nonSupportingLabels(table, page) {
  const labels = new Set();
  for (const row of table.rows) {
    for (const cell of row.cells) {
      const listed = within([cell], LISTED_LABELS);
      if (!listed.length) continue;
      // In a transposed table, the values that the labels belong to are in the same column.
      const cells = "sortable" in table.dataset ? [row] : [row, ...[...table.rows].map((one) => one.cells[cell.cellIndex])];
      const facts = factsIn(cells, page);
      const cited = within(cells, ".sb-citation .sb-label").map((label) => label.dataset.source);
      const others = new Set([...dissentingIds(facts), ...facts.flatMap((fact) => fact.searched ?? [])]);
      for (const id of [...supportingIds(facts), ...cited]) others.delete(id);
      for (const label of listed) if (others.has(label.dataset.source)) labels.add(label);
    }
  }
  return labels;
}

function plainText(cell, omittedLabels = new Set()) {
  const listed = within([cell], LISTED_LABELS);
  const kept = listed.filter((label) => !omittedLabels.has(label));
  if (kept.length < listed.length) return kept.map((label) => label.textContent).join(", ");
  const copy = cell.cloneNode(true);
  for (const mark of copy.querySelectorAll(".footnote-ref, summary")) mark.remove();
  for (const part of copy.querySelectorAll("br, dt, th, td")) part.after(" ");
  for (const line of copy.querySelectorAll(":is(li, dd, tr):not(:last-child)")) line.after("; ");
  return copy.textContent.trim();
}
