// Runs a site's search scripts for search_rates.py. Reads a JSON list of queries, and prints for
// each the addresses of its first results and the bytes that a first query fetches, scripts included.

import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { inflateSync } from "node:zlib";

const RESULTS_AT_ONCE = 8; // As in the dialog.
const assets = process.argv[2];
const scripts = readdirSync(assets).filter((name) => /^search.*\.js$/.test(name));
const scriptBytes = scripts.reduce((sum, name) => sum + statSync(join(assets, name)).size, 0);
const fileOf = (url) => join(assets, "search", basename(url));
let used;

// Node takes .js files for modules only beside such a package.json.
const copy = mkdtempSync(join(tmpdir(), "search-"));
writeFileSync(join(copy, "package.json"), '{"type": "module"}');
for (const name of scripts) cpSync(join(assets, name), join(copy, name));
// In place of dom.js, whose cache would hide which files a query needs.
writeFileSync(join(copy, "dom.js"), "export const { fetchJson, fetchCompressed } = globalThis.fetching;");
const loaded = new Map();
const fetcher = (unpack) => async (url) => {
  used.add(url);
  if (!loaded.has(url)) loaded.set(url, JSON.parse(unpack(readFileSync(fileOf(url)))));
  return loaded.get(url);
};
globalThis.fetching = { fetchJson: fetcher(String), fetchCompressed: fetcher(inflateSync) };
const { find } = await import(pathToFileURL(join(copy, "search.js")));
rmSync(copy, { recursive: true });

const answers = [];
for (const query of JSON.parse(readFileSync(0, "utf8"))) {
  used = new Set();
  const entries = await (await find(query)).take(RESULTS_AT_ONCE);
  const bytes = [...used].reduce((sum, url) => sum + statSync(fileOf(url)).size, scriptBytes);
  answers.push({ urls: entries.map(({ url }) => url), bytes });
}
console.log(JSON.stringify(answers));
