// What stands behind a value or a label.
//
// The answer is `{sources}` by id, with `source` for a label or `fact` for a value. A fact has the
// form of the published JSON, with its `label`, its `record` and the `page` that shows it.

export const OPENERS = ".sb-value[data-card], .sb-label[data-source]";

const loaders = new WeakMap();
const pages = new WeakMap();

/** For an element that a script makes: `load` gives its evidence, or a promise of it. */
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

function pageEvidence() {
  const holder = document.querySelector(".sb-evidence");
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
  };
}
