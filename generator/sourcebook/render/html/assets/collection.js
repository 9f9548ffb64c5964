// A collection as the index and compare pages read it: `index.json` at once, and the part that
// holds a record's facts when they are wanted. A record is known by its position in the index.

import { el, fetchJson, flagOf, siteUrl } from "./dom.js";
import { withEvidence } from "./evidence.js";

export const MOST_COMPARED = 6;

export async function loadCollection(address) {
  const url = new URL(address, location);
  const index = await fetchJson(url.href);
  const positions = new Map(index.ids.map((id, at) => [id, at]));
  return {
    ...index,
    name: decodeURIComponent(url.pathname.split("/").at(-2)),
    positionsOf: (ids) => [...new Set(ids)].filter((id) => positions.has(id)).map((id) => positions.get(id)),
    summary: (at) => ({ name: index.names[at], page: new URL(index.pages[at], url).href, status: index.statuses[at] }),
    async load(at) {
      const part = await fetchJson(new URL(`part-${Math.floor(at / index.partSize)}.json`, url).href);
      return { part, record: part.records[at % index.partSize] };
    },
  };
}

/** Ids and keys are the author's, and may be `constructor`. */
export const own = (object, key) => (object && Object.hasOwn(object, key) ? object[key] : undefined);

/** The evidence for one field of a loaded record. */
export function factEvidence({ part, record }, key, label, text = "n/d") {
  const fact = own(own(part.cells, record.id), key) ?? own(record.facts, key) ?? { text };
  const anchor = own(part.fields, key)?.anchor;
  return {
    sources: part.sources,
    fact: {
      ...fact,
      label,
      record,
      page: record.page + (anchor && own(record.facts, key) ? `#${encodeURI(anchor)}` : ""),
      inputs: fact.inputs?.map((input) => ({ ...input, record: { name: input.name } })),
    },
  };
}

/** A value as the server writes one. `load` gives its evidence. */
export function shownValue({ text, qualifier, isDisputed }, record, load) {
  const name = text === "n/d" || text === "n/a" ? "a.sb-value.sb-missing" : "a.sb-value";
  return [
    withEvidence(el(name, { href: siteUrl(record.page), "data-card": true, "data-status": flagOf(record.status) }, text), load),
    isDisputed && el("span.sb-disputed", { title: "Sources disagree" }, "†"),
    qualifier && [" ", el("span.sb-qualifier", {}, qualifier)],
  ];
}

/** The same classes as the server gives: short cells stay on one line, long ones get some width. */
export const fitOf = (text) => (text.length > 40 ? ".sb-long" : text.length <= 18 ? ".sb-brief" : "");
