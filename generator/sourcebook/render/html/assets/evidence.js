// Looks up the evidence for a value or a citation label.
//
// Evidence is `{sources, source}` for a label and `{sources, fact}` for a value; `sources` maps ids
// to sources. A fact is as in the published JSON, plus its `label`, its `record` and its `page`.
// Many inputs of one field come as one summary, with `rows`, and the doubtful ones as `doubts`.
// A derived fact may also have `words`, `steps` and `missing`: see explanations.py.

export const OPENERS = ".sb-value[data-card], .sb-claim, .sb-label[data-source]";

const loaders = new WeakMap();
const pages = new WeakMap();

/** Attaches evidence to an element made by a script. `load` returns it, or a promise of it. */
export function withEvidence(element, load) {
  loaders.set(element, load);
  return element;
}

export function evidenceOf(opener) {
  if (loaders.has(opener)) return loaders.get(opener)();
  const page = pageEvidence();
  const { card, source } = opener.dataset;
  const subject = source ? { source: page.sources[source] } : { fact: pageFact(page, card) };
  return { sources: page.sources, ...subject };
}

/** The ids of every source behind a fact: its own, its inputs', and those that disagree. */
export function sourceIds(fact) {
  const others = [...(fact.inputs ?? []), ...(fact.conflicts ?? [])];
  return [...new Set([...(fact.sources ?? []), ...others.flatMap(sourceIds)])];
}

/** The facts behind the values in `elements`, as a flat list (see doubts.js). `page` is `pageEvidence()`. */
export function factsIn(elements, page) {
  const values = elements.flatMap((element) => [...element.querySelectorAll(".sb-value[data-card], [data-facts]")]);
  const numbers = new Set(values.map((value) => Number(value.dataset.card ?? value.dataset.facts)));
  // The loop also visits the numbers that it adds.
  for (const number of numbers) for (const input of page.cards[number].inputs ?? page.cards[number].doubts ?? []) numbers.add(input);
  return [...numbers].map((number) => pageFact(page, number));
}

/** The cards, records and sources embedded in the page. */
export function pageEvidence() {
  const holder = document.querySelector(".sb-evidence");
  if (!holder) return { cards: [], records: {}, sources: {} };
  if (!pages.has(holder)) pages.set(holder, JSON.parse(holder.dataset.json));
  return pages.get(holder);
}

function pageFact(page, number) {
  const card = page.cards[number];
  const record = page.records[card.record];
  return {
    ...card,
    record,
    page: record && record.page + (card.anchor ? `#${encodeURI(card.anchor)}` : ""),
    // Formulas can nest deeply and share inputs, so these are looked up only when read.
    get inputs() {
      return card.inputs?.map((input) => pageFact(page, input));
    },
    get doubts() {
      return card.doubts?.map((doubt) => pageFact(page, doubt));
    },
  };
}
