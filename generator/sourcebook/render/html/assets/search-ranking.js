// Finds the entries that hold every word of a query, and scores them: BM25, plus phrases and titles.

import { postings, rowOf, rowsNear, rowsStarting, sizes, spellings } from "./search-index.js";
import { isNumber, isOneTypoApart, letterFor, plainForms } from "./search-words.js";

const [K1, B] = [1.2, 0.75]; // BM25's usual constants.
const FREQUENT = 8; // The frequency that `*` stands for.
const WEIGHTS = { typed: 1, form: 0.7, prefix: 0.5, typo: 0.5 };
const BONUS = { title: 2, pair: 1.5, phrase: 6, wholeTitle: 40 };
// These limit the files that one query fetches.
const MOST_WORDS = 9;
const MOST_CORRECTIONS = 2; // Of each length.
const LONGEST_WORD = 40;

/** Scores by entry, and the `words` with the terms that each stands for. `mayBeTypo(word)` asks for corrections. */
export async function rank(typed, mayBeTypo = () => false) {
  // The longest words of a long query are the rarest. The others still count in phrases.
  const usable = typed.filter(({ word }) => word.length <= LONGEST_WORD);
  const sought = usable.sort((a, b) => b.word.length - a.word.length).slice(0, MOST_WORDS);
  const [{ texts, titles }, ...words] = await Promise.all([
    sizes(),
    ...typed.map((one) => (sought.includes(one) ? lookUp(one, mayBeTypo(one.word)) : { ...one, terms: new Set([one.word]) })),
  ]);
  const required = words.filter(({ hits }) => hits).sort((a, b) => a.hits.size - b.hits.size);
  const meanLength = texts.reduce((sum, size) => sum + 2 ** size, 0) / texts.length;
  const scores = new Map();
  for (const number of required[0]?.hits.keys() ?? []) {
    if (!required.every(({ hits }) => hits.has(number))) continue;
    const pairs = words.slice(1).map((word, at) => adjacency(words[at], word, number));
    if (pairs.some((pair, at) => pair === 0 && words[at + 1].isTied)) continue;
    const damping = K1 * (1 - B + (B * 2 ** texts[number]) / meanLength);
    const phrase = pairs.length && pairs.reduce((product, pair) => product * pair, 1);
    let score = BONUS.phrase * phrase * pairs.length;
    let inTitle = 0;
    for (const [at, { hits }] of words.entries()) {
      if (!hits) continue;
      const rarity = Math.log(1 + (texts.length - hits.size + 0.5) / (hits.size + 0.5));
      const worth = ({ weight, followers, isInTitle }) => {
        const frequency = followers === "*" ? FREQUENT : followers.length;
        return weight * ((frequency * (K1 + 1)) / (frequency + damping) + BONUS.title * isInTitle);
      };
      const here = hits.get(number);
      score += rarity * (Math.max(...here.map(worth)) + (BONUS.pair * ((pairs[at - 1] ?? 0) + (pairs[at] ?? 0))) / 2);
      inTitle += here.some((hit) => hit.isInTitle);
    }
    if (inTitle === required.length) score += BONUS.wholeTitle * (Math.min(words.length, titles[number]) / Math.max(words.length, titles[number])) ** 2;
    scores.set(number, score);
  }
  return { scores, words };
}

/** How surely `second` follows `first` in an entry, from 0 to 1. */
function adjacency(first, second, number) {
  if (!first.hits) return 0.9;
  const nexts = second.hits?.get(number) ?? [{ letter: letterFor(second.word), weight: 1 }];
  let best = 0;
  for (const { followers, weight } of first.hits.get(number)) {
    for (const next of nexts) {
      const chance = followers === "*" ? 0.6 : Number(followers.includes(next.letter));
      best = Math.max(best, chance * Math.sqrt(weight * next.weight));
    }
  }
  return best;
}

/** Adds to a typed word the `terms` that it stands for, and their `hits` by entry. */
async function lookUp(typed, mayBeTypo) {
  const { word, isQuoted, isUnfinished } = typed;
  const none = { rows: [], isWhole: true };
  const [own, forms, longer, corrections] = await Promise.all([
    rowOf(word),
    isQuoted ? [] : formsOf(word),
    isUnfinished ? rowsStarting(word) : none,
    mayBeTypo && !isQuoted ? correctionsOf(word) : [],
  ]);
  const [terms, hits] = [new Set(), new Map()];
  for (const [kind, rows] of Object.entries({ typed: [own], form: forms, prefix: longer.rows, typo: corrections })) {
    for (const row of rows) {
      if (!row || terms.has(row[0])) continue;
      terms.add(row[0]);
      const shared = { weight: WEIGHTS[kind], letter: letterFor(row[0]), term: row[0], isCorrection: kind === "typo" };
      for (const posting of postings(row)) {
        if (!hits.has(posting.number)) hits.set(posting.number, []);
        hits.get(posting.number).push({ ...posting, ...shared });
      }
    }
  }
  return { ...typed, terms, hits, isWhole: longer.isWhole };
}

async function formsOf(word) {
  if (isNumber(word)) return [];
  const near = await rowsNear(word);
  const signed = word.length > 1 ? near.filter(([term]) => term.replace(/[+#]+$/, "") === word) : [];
  const own = near.find(([term]) => term === word);
  const known = own ? [own] : await guessedForms(word);
  const stems = new Set(known.map(([, , stem]) => stem).filter(Boolean));
  // A stem's last letter may not be in the word: "studi" is the stem of "study".
  const found = await Promise.all([...stems].map((stem) => rowsStarting(stem.replace(/(?<=...)[ei]$/, ""))));
  return [...signed, ...known, ...found.flatMap(({ rows }) => rows.filter(([, , stem]) => stems.has(stem)))];
}

/** For a word that the site lacks, its words with the same plain form: `studied` for `studying`. */
async function guessedForms(word) {
  const plain = [word, ...plainForms(word)];
  const files = new Set(await Promise.all(plain.map(rowsNear)));
  const isForm = (term) => term[0] === word[0] && [term, ...plainForms(term)].some((form) => plain.includes(form));
  return [...files].flat().filter(([term]) => isForm(term));
}

async function correctionsOf(word) {
  if (isNumber(word)) return [];
  const lists = await spellings(word.length);
  const close = lists.flatMap((list) => list.filter((one) => isOneTypoApart(word, one)).slice(0, MOST_CORRECTIONS));
  return Promise.all(close.map(rowOf));
}
