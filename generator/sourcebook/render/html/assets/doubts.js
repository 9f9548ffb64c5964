// Which sources support a row of a CSV file, and what a reader should doubt about it.
//
// `facts` is always a flat list: the facts that the row shows and, for derived ones, their inputs
// at every depth. `sources` maps the ids in those facts to sources.

import { flagOf, siteUrl } from "./dom.js";

export const DISPUTED_MARK = "†";

const STATUS_WORDS = { draft: "is a draft", contested: "is contested", deprecated: "is deprecated" };

export const isDisputed = (facts) => facts.some((fact) => fact.conflicts);

/** Skips derived facts, whose `sources` also include those that disagree or were only searched. */
export const supportingIds = (facts) => facts.flatMap((fact) => (fact.formula || fact.inputs ? [] : (fact.sources ?? [])));

export const dissentingIds = (facts) => facts.flatMap((fact) => fact.conflicts ?? []).flatMap((other) => other.sources);

/**
 * A row's supporting `sources`, and its `doubts` as sentences. `named` lists the records that the
 * row links to, and `cited` the sources that it cites directly.
 */
export function backingOf(facts, sources, { named = [], cited = [] }) {
  const supporting = [...supportingIds(facts).map((id) => sources[id]), ...cited];
  const dissenting = dissentingIds(facts).map((id) => sources[id]);
  const used = facts.flatMap((fact) => fact.record ?? []);
  const doubts = [
    // Links come last, because a link's text may not be the name of its record.
    ...statusSentences([...used, ...supporting, ...dissenting, ...named]),
    ...facts.filter((fact) => fact.conflicts).map((fact) => conflictSentence(fact, sources)),
    ...[...used, ...named].filter((record) => record.isUnavailable).map(({ name }) => `The record “${name}” could not be checked for doubts.`),
  ];
  return { sources: supporting, doubts };
}

/** One sentence for each draft, contested or deprecated record or source. */
function statusSentences(records) {
  const byPage = new Map();
  for (const { name, page, status } of records.filter((record) => flagOf(record.status))) {
    const url = siteUrl(page);
    const kind = url.startsWith(siteUrl("records/sources/")) ? "source" : "record";
    if (!byPage.has(url)) byPage.set(url, `The ${kind} “${name}” ${STATUS_WORDS[flagOf(status)]}.`);
  }
  return byPage.values();
}

function conflictSentence({ record, label, text, conflicts }, sources) {
  const others = conflicts.map((other) => {
    const names = other.sources.map((id) => `“${sources[id].name}”`);
    return `${names.join(" and ") || "an unnamed source"} ${names.length > 1 ? "give" : "gives"} ${other.text}`;
  });
  return `${DISPUTED_MARK} Sources disagree on ${label} of ${record.name}: ${text} is used, but ${others.join(", and ")}.`;
}
