// A table as a CSV file, with its sources.

import { el } from "./dom.js";

const NEGATIVE_NUMBER = /^-\d[\d,]*(\.\d+)?%?$/;
// Also after a semicolon, where a spreadsheet in some languages starts a new cell.
const FORMULA_START = /(^|; ?)([=+\-@＝＋－＠])/g;

/** Each row is `{texts, sources}`; the sources go in a last column, if there are any. */
export function downloadCsv(name, titles, rows) {
  const hasSources = rows.some((row) => row.sources.length);
  const sourcesTitle = titles.includes("Sources") ? "Source details" : "Sources";
  const lines = [
    hasSources ? [...titles, sourcesTitle] : titles,
    ...rows.map(({ texts, sources }) => (hasSources ? [...texts, described(sources)] : texts)),
  ];
  const text = lines.map((cells) => `${cells.map(cell).join(",")}\r\n`).join("");
  // Without the byte-order mark, Excel misreads whatever is not ASCII.
  const url = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
  el("a", { href: url, download: `${name}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

function described(sources) {
  const line = ({ label, name, url }) => [label && `[${label}]`, name, url && `<${url}>`].filter(Boolean).join(" ");
  return [...new Set(sources.map(line))].join(" | ");
}

function cell(given) {
  const text = given.replace(/[\s\p{Cc}]+/gu, " ").trim();
  const inert = NEGATIVE_NUMBER.test(text) ? text : text.replace(FORMULA_START, "$1'$2");
  return `"${inert.replaceAll('"', '""')}"`;
}
