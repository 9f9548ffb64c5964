// Loads a collection for the index and compare pages. `index.json` is fetched first; a record's facts
// are in a `part-N.bin`, fetched on demand. Records are identified by their position in the index.

import { el, fetchCompressed, fetchJson, flagOf, siteUrl } from "./dom.js";
import { withEvidence } from "./evidence.js";
import { say } from "./words.js";

export const MOST_COMPARED = 6;

const PLAIN_NAME = /^[\p{L}\p{N}_.+-]+$/u;
const RENAMED_FOLDER = /(?<=href=")[^"/]*[0-9a-f]{8}(?=\/)/g;

const collections = new WeakMap();
let renamedFolders;

export async function loadCollection(address) {
  const url = new URL(address, location);
  const index = await fetchJson(url.href);
  if (!collections.has(index)) collections.set(index, collectionOf(index, url));
  return collections.get(index);
}

/** Loads another collection of this site. */
export async function collectionNamed(name) {
  const inFolder = (folder) => loadCollection(siteUrl(`records/${folder}/index.json`));
  const plain = PLAIN_NAME.test(name) && (await inFolder(name).catch(() => null));
  if (plain) return plain;
  // A name that is not a valid path, such as `Pump makers`, is published as `pump-makers-<digest>`.
  // The page that lists the collections links to those folders.
  renamedFolders ??= fetch(siteUrl("records/index.html")).then(async (response) => new Set((await response.text()).match(RENAMED_FOLDER)));
  for (const folder of await renamedFolders) {
    const collection = await inFolder(folder);
    if ((await collection.load(0)).part.name === name) return collection;
  }
  throw new Error(`The collection ${name} could not be loaded.`);
}

function collectionOf(index, url) {
  const positions = new Map(index.ids.map((id, at) => [id, at]));
  for (const [old, id] of index.renamed) positions.set(old, positions.get(id));
  const pageUrl = (at) => new URL(`./${index.pages[at]}`, url).href;
  let positionsByPage;
  return {
    ...index,
    name: decodeURIComponent(url.pathname.split("/").at(-2)),
    positionsOf: (ids) => [...new Set([...ids].filter((id) => positions.has(id)).map((id) => positions.get(id)))],
    positionOfPage: (page) => (positionsByPage ??= new Map(index.ids.map((_, at) => [pageUrl(at), at]))).get(page),
    summary: (at) => ({ name: index.names[at], page: pageUrl(at), status: index.statuses[at] }),
    async load(at) {
      const part = await fetchCompressed(new URL(`part-${Math.floor(at / index.partSize)}.bin`, url).href);
      return { part, record: unpacked(part.records[at % index.partSize], part) };
    },
    /** Completes one of `offered`, so that it is like one of `columns`. */
    async loadColumn(column) {
      if (!column.texts) Object.assign(column, await fetchJson(new URL(`column-${index.offered.indexOf(column)}.json`, url).href));
    },
    async positionsOfSource(id) {
      return own(await fetchJson(new URL("rows-by-source.json", url).href), id) ?? [];
    },
  };
}

/** Turns a record's packed `facts` into facts by key, on first use. See collection_data.py. */
function unpacked(record, part) {
  if (Array.isArray(record.facts)) {
    part.parsedForms ??= part.forms.map(([key, rest]) => [key, JSON.parse(rest)]);
    const facts = [];
    let backing = {};
    for (const packed of record.facts) {
      if (!Array.isArray(packed)) {
        backing = packed;
        continue;
      }
      const [form, text, value] = packed;
      const [key, rest] = part.parsedForms[form];
      facts.push([key, { text: String(text), value: typeof text === "number" ? text : value, ...backing, ...rest }]);
    }
    record.facts = Object.fromEntries(facts);
  }
  return record;
}

/** Looks up a key without inherited properties: an author may name a record or field `constructor`. */
export const own = (object, key) => (object && Object.hasOwn(object, key) ? object[key] : undefined);

/** The evidence for one field of a loaded record. */
export function factEvidence({ part, record }, key, label, shown = say("n/d")) {
  const text = shown === say("n/d") ? "n/d" : shown;
  // A key such as `id` or `updated` is no fact, and rests on the sources of its record.
  const fact = own(own(part.cells, record.id), key) ?? own(record.facts, key) ?? { text, needsNoSource: text !== "n/d" };
  const anchor = own(part.fields, key)?.anchor;
  return {
    sources: part.sources,
    fact: {
      recordSources: record.sources,
      ...(part.name === "sources" && fact.text !== "n/d" && { needsNoSource: true, recordSources: [] }),
      ...fact,
      label,
      record,
      page: record.page + (anchor && own(record.facts, key) ? `#${encodeURI(anchor)}` : ""),
      inputs: inputsOf(fact),
    },
  };
}

/** A fact's inputs as its card lists them. Those that only stand for counted rows give way to a summary. */
function inputsOf({ inputs, aboutInputs, counted = [] }) {
  if (!inputs) return undefined;
  const own = inputs.map((input, at) => ({ ...input, ...aboutInputs[at] })).filter((input) => !input.isCounted);
  return [...own, ...counted].map(cardInput);
}

function cardInput(input) {
  if (input.rows) return { ...input, doubts: input.doubts.map(cardInput) };
  // An input with no record is a part of the formula, such as `count(…)`.
  return input.record ? { ...input, record: { name: input.name }, inputs: null } : { ...input, inputs: input.listed.map(cardInput) };
}

/** A value with the same markup as in a built page. `load` returns its evidence. */
export function shownValue({ text, qualifier, isDisputed }, record, load) {
  const name = text === say("n/d") || text === say("n/a") ? "a.sb-value.sb-missing" : "a.sb-value";
  return [
    withEvidence(el(name, { href: siteUrl(record.page), "data-card": true, "data-short": text.length < 3 && text.length, "data-status": flagOf(record.status) }, text), load),
    isDisputed && el("span.sb-disputed", { title: say("Sources disagree") }, "†"),
    qualifier && [" ", el("span.sb-qualifier", {}, qualifier)],
  ];
}

/** The width classes that built tables use: short cells stay on one line, long ones get some width. */
export const fitOf = (text) => (text.length > 40 ? ".sb-long" : text.length <= 18 ? ".sb-brief" : "");
