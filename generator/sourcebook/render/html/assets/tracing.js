// Finds every fact behind a cell of an index or a comparison.
//
// A collection's JSON lists only the direct inputs of a formula, without their records' statuses.
// The rest is fetched from the collections that hold those records.

import { collectionNamed, loadCollection, own } from "./collection.js";
import { siteUrl } from "./dom.js";

const formulasByRecord = new WeakMap();

/** Stands for a record whose data could not be fetched, so that the CSV can say so. */
const unavailable = ({ name }) => ({ name, isUnavailable: true });

/**
 * For the column `key` of a record loaded from `collection`, returns:
 * - `facts`: the flat list of facts behind its cell (see doubts.js);
 * - `named`: the records that the column's link fields show or lead through;
 * - `parts`: the part files that describe the sources of those facts.
 */
export async function trace(collection, loaded, key) {
  const { part, record } = loaded;
  const cell = own(own(part.cells, record.id), key);
  const found = { facts: [], named: [], parts: [part] };
  const { facts } = found;
  await followPath(loaded, key.replace(/^this\./, ""), found);
  if (cell) facts.push({ ...cell, record });
  const expanded = new Set();
  // The loop also visits the facts that it appends.
  for (const { inputs } of facts) {
    // Formulas can share inputs, so expanding each only once avoids exponential work.
    if (!inputs || expanded.has(inputs)) continue;
    expanded.add(inputs);
    for (const input of inputs) {
      const completing = completeInput(input, collection, part.name);
      facts.push(await completing.catch(() => ({ ...input, record: unavailable(input) })));
    }
  }
  return found;
}

/** Adds to `found` the facts along a path such as `maker.country`, and the records that they link to. */
async function followPath({ part, record }, path, found) {
  const keys = [path, ...[...path.matchAll(/\./g)].map((dot) => path.slice(0, dot.index))];
  const key = keys.find((one) => own(record.facts, one));
  if (!key) return;
  const fact = record.facts[key];
  found.facts.push({ ...fact, label: part.fields[key].label, record });
  found.parts.push(part);
  for (const link of fact.links ?? []) {
    await followLink(link, path.slice(key.length + 1), found).catch(() => found.named.push(unavailable(link)));
  }
}

async function followLink({ page }, restOfPath, found) {
  const collection = await loadCollection(siteUrl(`${page.split("/", 2).join("/")}/index.json`));
  const at = collection.positionOfPage(siteUrl(page));
  found.named.push(collection.summary(at));
  if (restOfPath) await followPath(await collection.load(at), restOfPath, found);
}

/** Adds an input's record, with its status, and the input's own inputs if it is derived. */
async function completeInput(input, home, homeName) {
  if (!input.record) return input; // A part of a formula, such as a total, brings its inputs along.
  const [name, ...idParts] = input.record.split("/");
  const collection = name === homeName ? home : await collectionNamed(name);
  const [at] = collection.positionsOf([idParts.join("/")]);
  const inputs = input.formula && formulasOf(await collection.load(at)).get(identity(input)).inputs;
  return { ...input, record: collection.summary(at), inputs };
}

/** An input has no field key, so it is matched by its label, formula and text. */
const identity = ({ label, formula, text }) => JSON.stringify([label, formula, text]);

function formulasOf({ part, record }) {
  if (!formulasByRecord.has(record)) {
    const derived = Object.entries(record.facts).filter(([, fact]) => fact.formula);
    formulasByRecord.set(record, new Map(derived.map(([key, fact]) => [identity({ ...fact, label: part.fields[key].label }), fact])));
  }
  return formulasByRecord.get(record);
}
