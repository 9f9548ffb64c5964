// Which records an index shows, and how that is kept in the address:
// `?q=hbm&f.vendor=AWS&sort=-memory&page=2&pick=trainium3`. See also index-selection.js.

import { MOST_COMPARED } from "./collection.js";
import { folded, setQuery } from "./dom.js";
import { byRank } from "./table-tools.js";

export class IndexView {
  #texts;

  constructor(collection, selections) {
    const query = new URLSearchParams(location.search);
    const sort = query.get("sort") ?? "";
    this.collection = collection;
    this.selections = selections;
    this.columns = [{ key: "name", label: "Name", ranks: collection.nameRanks }, ...collection.columns];
    this.text = query.get("q") ?? "";
    this.page = Math.max(1, parseInt(query.get("page"), 10) || 1);
    this.picked = new Set(collection.positionsOf(query.getAll("pick")).slice(0, MOST_COMPARED));
    this.direction = sort.startsWith("-") ? -1 : 1;
    this.sortedBy = this.columns.find((column) => column.key === sort.replace(/^-/, ""));
    this.facets = collection.facets.map((facet) => {
      const named = query.getAll(`f.${facet.key}`).map((choice) => facet.choices.indexOf(choice));
      return { ...facet, chosen: new Set(named.filter((choice) => choice >= 0)) };
    });
  }

  save() {
    const pairs = [
      ["q", this.text],
      ...this.facets.flatMap(({ key, choices, chosen }) => [...chosen].map((one) => [`f.${key}`, choices[one]])),
      ["sort", this.sortedBy && (this.direction < 0 ? "-" : "") + this.sortedBy.key],
      ["page", this.page > 1 && this.page],
      ...[...this.picked].map((at) => ["pick", this.collection.ids[at]]),
    ];
    const selected = this.selections.flatMap(({ name, values }) => values.map((value) => [name, value]));
    setQuery(new URLSearchParams([...selected, ...pairs.filter(([, value]) => value)]));
  }

  /** The positions of the records to show, in order. */
  rows() {
    const rows = this.#matching();
    return this.sortedBy ? rows.sort(byRank((at) => this.sortedBy.ranks[at], this.direction)) : rows;
  }

  /** For each choice of a facet, how many records have it among those that the other filters leave. */
  counts(facet) {
    const counts = facet.choices.map(() => 0);
    for (const at of this.#matching(facet)) for (const choice of new Set(facet.picks[at])) counts[choice] += 1;
    return counts;
  }

  #matching(ignored) {
    const words = folded(this.text).split(/\s+/).filter(Boolean);
    const facets = this.facets.filter((facet) => facet !== ignored && facet.chosen.size);
    if (words.length) this.#texts ??= this.collection.ids.map((_, at) => this.#textOf(at));
    return [...this.collection.ids.keys()].filter(
      (at) =>
        this.selections.every(({ rows }) => rows.has(at)) &&
        facets.every(({ picks, chosen }) => picks[at].some((choice) => chosen.has(choice))) &&
        words.every((word) => this.#texts[at].includes(word)),
    );
  }

  #textOf(at) {
    const { ids, names, columns, facets } = this.collection;
    const cells = columns.flatMap((column) => [column.texts[at], column.qualifiers[at]]);
    const choices = facets.flatMap((facet) => facet.picks[at].map((choice) => facet.choices[choice]));
    return folded([ids[at], names[at], ...cells, ...choices].join(" "));
  }
}
