// What an evidence card says.

import { badge, el, flagOf, joined, recordLink, siteUrl } from "./dom.js";

const VERDICTS = {
  found: "Found in the source",
  weak: "The number occurs in the source",
  missing: "Not found in the source",
  unchecked: "Not checked against the source",
};
// For a figure with a working. `input` is the figure in it with the worst verdict.
const workingVerdicts = (input) => ({
  ...VERDICTS,
  found: "Worked out from figures found in the source",
  weak: "Worked out from numbers that occur in the source",
  missing: `Worked out from ${input}, which is not found in the source`,
});
const MISSING = { "n/d": "not established", "n/a": "not applicable" };
const NOTE_NAMES = new Map([["at", "Where"], ["unchecked", "Not checked"]]);
const DEEPEST_INPUT = 2;
const MOST_SOURCES = 6;
const LONGEST_TEXT = 400;

export function cardContent({ fact, source, sources }, opener) {
  return source ? sourceCard(source, opener) : factCard(fact, sources);
}

function sourceCard(source, opener) {
  return [
    el("p", {}, el("small", {}, `Source ${source.label ?? ""}`)),
    el("p.sb-card-title.sb-long", {}, source.name, flagOf(source.status) && [" ", badge(source.status)]),
    rows([
      ["Publisher", source.publisher],
      ["Address", source.url && el("a", { href: source.url }, source.url.replace(/^https?:\/\//, ""))],
      ["Accessed", source.accessed],
      ["See", [el("a", { href: opener.href }, "The reference"), " · ", el("a", { href: siteUrl(source.page) }, "What rests on it")]],
    ]),
  ];
}

function factCard(fact, sources) {
  const { record, inputs = [], conflicts = [], searched = [] } = fact;
  const own = inputs.length ? [] : (fact.sources ?? []);
  const aside = fact.notes?.qualifier ?? (Object.hasOwn(MISSING, fact.text) && MISSING[fact.text]);
  const isUnsourced = !(own.length || fact.formula || inputs.length || Object.hasOwn(MISSING, fact.text));
  return [
    el("p", {}, record ? [factLink(fact, record.name), record.status && [" ", badge(record.status)]] : el("small", {}, "Derived")),
    el(
      fact.text.length > 30 ? "p.sb-card-title.sb-long" : "p.sb-card-title",
      {},
      fact.links?.length ? joined(fact.links.map(recordLink), ", ") : shortened(fact.text),
      aside && [" ", el("span.sb-qualifier", {}, aside)],
    ),
    rows([
      [own.length > 1 ? "Sources" : "Source", isUnsourced ? "None is given." : own.map((id) => sourceLine(sources[id]))],
      ...notes(fact),
      ["Searched", searched.map((id) => sourceLine(sources[id]))],
      ["Check", verdict(fact)],
      ["Formula", fact.formula && el("code", {}, fact.formula)],
      ["Left out", fact.leftOut && leftOut(fact.leftOut)],
      ["From", inputs.map((one) => input(one, record, sources, 1))],
      ["Also given", conflicts.map((one) => conflict(one, sources))],
    ]),
  ];
}

function rows(pairs) {
  const given = pairs.filter(([, content]) => content && content.length !== 0);
  return el("dl", {}, given.map(([name, content]) => [el("dt", {}, name), el("dd", {}, content)]));
}

function notes(fact) {
  return Object.entries(fact.notes ?? {})
    .filter(([key]) => key !== "qualifier")
    .map(([key, text]) => [
      NOTE_NAMES.get(key) ?? key.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase()),
      key === "quote" ? el("q", {}, text) : text,
    ]);
}

function verdict({ verdict, excerpt, input }) {
  return verdict && [
    el("span.sb-verdict", { "data-verdict": verdict }, (input ? workingVerdicts(input) : VERDICTS)[verdict]),
    excerpt && el("small", {}, verdict === "missing" && "Nearest: ", el("q", {}, excerpt)),
  ];
}

function input(fact, holder, sources, depth) {
  if (fact.rows) return manyRows(fact, sources);
  const { record, conflicts = [] } = fact;
  const isOther = record && record.name !== holder?.name;
  // A part of the formula, such as `known(…)`, has no record and no sources of its own.
  const inputs = depth < DEEPEST_INPUT || !record ? fact.inputs : null;
  const cited = fact.sources ?? fact.searched ?? [];
  return el(
    "div.sb-input",
    {},
    el("b", {}, shortened(fact.text)),
    " ",
    factLink(fact, isOther && record.name),
    isOther && flagOf(record.status) && [" ", badge(record.status)],
    fact.formula && el("small", {}, el("code", {}, fact.formula)),
    fact.leftOut && el("small", {}, `Left out: ${leftOut(fact.leftOut)}`),
    inputs?.length
      ? inputs.map((one) => input(one, record, sources, depth + Boolean(record)))
      : el("small", {}, !fact.sources && fact.searched && "Searched: ", sourceList(cited, sources)),
    fact.verdict === "missing" && verdict({ verdict: fact.verdict, input: fact.input }),
    conflicts.map((one) => el("small", {}, `† Also given as ${one.text}: `, sourceList(one.sources, sources))),
  );
}

function manyRows({ rows, label, doubts, sources: ids }, sources) {
  const [least, greatest] = rows.range ?? [];
  const about = [least && (least === greatest ? `Each is ${least}.` : `From ${least} to ${greatest}.`), rows.gaps && `${spelled(rows.gaps)} n/d or n/a.`];
  const link = rows.among ? `See the ${spelled(rows.among)} rows that include them` : "See the rows";
  return el(
    "div.sb-input",
    {},
    el("b", {}, `${spelled(rows.count)} rows`),
    ` ${rows.of} · ${label}`,
    el("small", {}, about.filter(Boolean).join(" "), " ", el("a", { href: siteUrl(rows.page) }, link)),
    el("small", {}, sourceList(ids, sources)),
    doubts.length > 0 &&
      folded(`${spelled(doubts.length)} in doubt`, () => doubts.map((one) => input(one, null, sources, DEEPEST_INPUT)), doubts.length <= 2),
  );
}

function leftOut({ count, names, more }) {
  const which = names.join(", ") + (more ? ` and ${spelled(more)} more` : "");
  return `${spelled(count)} with no value${which && ` (${which})`}`;
}

/** A `<details>` whose content, which may be long, is made when it is first opened. */
function folded(summary, content, isOpen = false) {
  const details = el("details.sb-data", { open: isOpen }, el("summary", {}, summary), isOpen && content());
  if (!isOpen) details.addEventListener("toggle", () => details.append(el("div", {}, content())), { once: true });
  return details;
}

const spelled = (count) => count.toLocaleString("en");

function conflict(other, sources) {
  return el(
    "div",
    {},
    el("b", {}, other.text),
    other.sources.length > 0 && [" in ", sourceList(other.sources, sources)],
    notes(other).map(([, content]) => el("small", {}, content)),
    other.verdict !== "unchecked" && verdict(other),
  );
}

function factLink(fact, recordName) {
  const text = joined([recordName, fact.label].filter(Boolean), " · ");
  return fact.page ? el("a", { href: siteUrl(fact.page) }, text) : text;
}

/** Straight to the source on the web, if it is there. */
const sourceLink = (source) => [
  el("a", { href: source.url ?? siteUrl(source.page) }, source.name),
  flagOf(source.status) && [" ", badge(source.status)],
];

function sourceList(ids, sources) {
  const listed = (some) => joined(some.map((id) => sourceLink(sources[id])), "; ");
  if (ids.length > MOST_SOURCES) return folded(`${spelled(ids.length)} sources`, () => listed(ids));
  return ids.length ? listed(ids) : "No source is given.";
}

function sourceLine(source) {
  const about = [source.label && `[${source.label}]`, source.publisher, source.accessed && `accessed ${source.accessed}`];
  return el("div", {}, sourceLink(source), el("small", {}, about.filter(Boolean).join(" · ")));
}

const shortened = (text) => (text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text);
