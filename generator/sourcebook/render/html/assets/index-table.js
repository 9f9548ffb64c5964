// The rows of an index, on the page and as CSV.

import { factEvidence, fitOf, shownValue } from "./collection.js";
import { downloadCsv } from "./csv.js";
import { badge, el, recordLink } from "./dom.js";
import { sourceIds } from "./evidence.js";

export function indexRow(collection, at, pickBox) {
  const record = collection.summary(at);
  const name = el(`th${record.name.length > 18 ? ".sb-long" : ".sb-brief"}`, { scope: "row" }, el("div.sb-pick", {}, pickBox, recordLink(record)));
  return el("tr", {}, name, collection.columns.map((column) => cell(collection, column, at, record)));
}

function cell(collection, column, at, record) {
  const text = column.texts[at];
  if (column.key === "status" && record.status) return el("td", {}, badge(record.status));
  const value = { text, qualifier: column.qualifiers[at], isDisputed: column.disputed.includes(at) };
  const load = async () => factEvidence(await collection.load(at), column.key, column.label, text);
  return el(`td${column.numeric ? ".sb-right" : fitOf(text)}`, {}, shownValue(value, record, load));
}

/** Every row that the filters leave, not only those on the page. */
export async function downloadIndex(collection, positions) {
  const { columns } = collection;
  const loaded = await Promise.all(positions.map(collection.load));
  const rows = positions.map((at, line) => {
    const facts = columns.map(({ key, label, texts }) => factEvidence(loaded[line], key, label, texts[at]).fact);
    // The index shortens long text, and the part has it whole.
    const texts = columns.map(({ texts, qualifiers }, column) => {
      const text = texts[at].endsWith("…") ? facts[column].text : texts[at];
      return `${text} ${qualifiers[at] ?? ""}`;
    });
    const sources = facts.flatMap(sourceIds).map((id) => loaded[line].part.sources[id]);
    return { texts: [collection.names[at], ...texts], sources };
  });
  downloadCsv(collection.name, ["Name", ...columns.map((column) => column.label)], rows);
}
