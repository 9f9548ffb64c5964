// What an evidence card says.

import { badge, counted, el, flagOf, joined, recordLink, siteUrl } from "./dom.js";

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
const NO_SEARCH = "No search is recorded.";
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

// The links come in this order: sources, then inputs, then the record. So Tab reaches a source first.
function factCard(fact, sources) {
  const { record, inputs = [], conflicts = [], searched = [], missing = [] } = fact;
  const isDerived = Boolean(fact.formula || inputs.length);
  // An input that is listed as missing need not come again.
  const others = missing.length && !fact.moreMissing ? inputs.filter((one) => one.formula || !isMissing(one)) : inputs;
  const isUnsearched = fact.text === "n/d" && !isDerived && !missing.length && !searched.length;
  return [
    heading(fact, isDerived),
    rows([
      ...(isDerived ? [] : backing(fact, sources)),
      ["Missing", [...missing.map(gap), ...(fact.moreMissing ? [el("div", {}, "And others.")] : [])]],
      ...notes(fact),
      ["Searched", isUnsearched ? NO_SEARCH : searched.map((id) => sourceLine(sources[id]))],
      ["Check", verdict(fact)],
      [fact.isClaim ? "Claim" : "Formula", fact.formula && formula(fact)],
      ["Steps", steps(fact)],
      ["Left out", fact.leftOut && leftOut(fact.leftOut)],
      ["From", others.map((one) => input(one, record, sources, 1))],
      ["Also given", conflicts.map((one) => conflict(one, sources))],
      ["See", record && [joined([recordAnchor(fact, "The record"), ...(fact.links ?? []).map(recordLink)], " · ")]],
    ]),
  ];
}

function heading(fact, isDerived) {
  const { record, text, missing = [] } = fact;
  if (fact.isClaim) {
    const outcome = { yes: "The figures bear it out", no: "The figures contradict it" }[text] ?? "The figures cannot settle it";
    return [el("p", {}, el("small", {}, "Checked claim")), el("p.sb-card-title.sb-long", {}, outcome)];
  }
  const unnamed = isDerived ? "Derived" : missing.length === 1 ? missing[0].label : "No value";
  const aside = fact.notes?.qualifier ?? (isMissing(fact) && MISSING[text]);
  return [
    el("p", {}, record ? [factName(fact, record.name), record.status && [" ", badge(record.status)]] : el("small", {}, unnamed)),
    el(
      text.length > 30 ? "p.sb-card-title.sb-long" : "p.sb-card-title",
      {},
      fact.links?.length ? fact.links.map((link) => link.name).join(", ") : shortened(text),
      aside && [" ", el("span.sb-qualifier", {}, aside)],
    ),
  ];
}

/** The row of a written fact's sources. A name, or a detail of a source, shows those of its record. */
function backing(fact, sources) {
  const { recordSources = [], needsNoSource } = fact;
  const ids = fact.sources?.length ? fact.sources : needsNoSource ? recordSources : [];
  const lines = (some) => some.map((id) => sourceLine(sources[id]));
  if (ids.length || needsNoSource || isMissing(fact)) return [[ids.length > 1 ? "Sources" : "Source", lines(ids)]];
  return [["Source", "None is given for this value."], ["Record cites", lines(recordSources)]];
}

/** One value that a result lacks, and what was searched for it. */
function gap({ name, page, label, text, why, searched = [] }) {
  const reason = { absent: "The record does not give it.", unmatched: "No row fits the selection." }[why] ?? `It is ${MISSING[text]}.`;
  const search = searched.length ? ["Searched: ", joined(searched.map(sourceLink), "; ")] : text !== "n/a" && NO_SEARCH;
  return el("div", {}, el("b", {}, factName({ label }, name)), el("small", {}, reason, " ", search, page && [searched.length ? " · " : " ", recordAnchor({ page, label }, "Record", name)]));
}

/** In words, with the expression as it was typed below them. */
function formula({ words, formula }) {
  return words && words !== formula ? [words, el("small.sb-typed", {}, el("code", {}, formula))] : (words ?? el("code", {}, formula));
}

function steps({ steps }) {
  // A step may end with the factor of a conversion: ` (1 kW = 1,000 W)`.
  const parts = (step) => step.match(/^(.+) \(([^()]+ [=≈] [^()]+)\)$/)?.slice(1) ?? [step];
  return steps && el("ol.sb-steps", {}, steps.map(parts).map(([line, factor]) => el("li", {}, line, factor && el("small", {}, factor))));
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
  return el(
    "div.sb-input",
    {},
    el("b", {}, shortened(fact.text)),
    fact.notes?.qualifier && [" ", el("span.sb-qualifier", {}, fact.notes.qualifier)],
    " ",
    record ? factName(fact, isOther && record.name) : fact.words,
    isOther && flagOf(record.status) && [" ", badge(record.status)],
    fact.formula && (record || !fact.words) && el("small", {}, fact.words ? `= ${fact.words}` : el("code", {}, fact.formula)),
    steps(fact),
    fact.leftOut && el("small", {}, `Left out: ${leftOut(fact.leftOut)}`),
    inputs?.length
      ? inputs.map((one) => input(one, record, sources, depth + Boolean(record)))
      : el("small", {}, inputSources(fact, sources), fact.page && [" · ", recordAnchor(fact, "Record", record.name)]),
    fact.verdict === "missing" && verdict({ verdict: fact.verdict, input: fact.input }),
    conflicts.map((one) => el("small", {}, `† Also given as ${one.text}: `, sourceList(one.sources, sources))),
  );
}

function inputSources(fact, sources) {
  if (fact.sources?.length) return sourceList(fact.sources, sources);
  if (fact.searched) return ["Searched: ", sourceList(fact.searched, sources)];
  if (isMissing(fact)) return fact.text === "n/d" ? NO_SEARCH : "Not applicable.";
  return sourceList(fact.needsNoSource ? fact.recordSources : [], sources);
}

function manyRows({ rows, label, doubts, sources: ids }, sources) {
  const [least, greatest] = rows.range ?? [];
  const about = [rows.names && `${rows.names.join(", ")}.`, least && (least === greatest ? `Each is ${least}.` : `From ${least} to ${greatest}.`), rows.gaps && `${spelled(rows.gaps)} n/d or n/a.`];
  const link = rows.among ? `See the ${spelled(rows.among)} rows that include them` : "See the rows";
  return el(
    "div.sb-input",
    {},
    el("b", {}, counted(rows.count, "row")),
    ` ${factName({ label }, rows.of)}`,
    el("small", {}, sourceList(ids, sources)),
    el("small", {}, about.filter(Boolean).join(" "), " ", el("a", { href: siteUrl(rows.page) }, link)),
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

const isMissing = (fact) => Object.hasOwn(MISSING, fact.text);

const factName = ({ label }, recordName) => [recordName, label].filter(Boolean).join(" · ");

/** A link to the fact on its record's page. A card may have several, so each is named in full. */
const recordAnchor = (fact, text, recordName = fact.record.name) =>
  el("a", { href: siteUrl(fact.page), "aria-label": `${text}: ${factName(fact, recordName)}` }, text);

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
