// Answers a query from the index that `site/search.py` writes, fetching only the files it needs.

import { fetchJson, folded } from "./dom.js";

// As `words` in `site/search.py`. Ideographs are written without spaces, so each is a word.
const WORD = /[\u3040-\u30ff\u3400-\u9fff]|(?:(?![\u3040-\u30ff\u3400-\u9fff])[\p{L}\p{N}])+/gu;
const LONGEST_WORD = 40;
// A short prefix can match terms in many files. Only the first few of them are fetched.
const MOST_FILES_FOR_PREFIX = 3;
const SCORES = { text: 1, wholeWord: 1, title: 8, nameStart: 1e4, name: 1e5 };

const file = (name) => fetchJson(new URL(`search/${name}.json`, import.meta.url).href);

export const words = (text) => folded(text).match(WORD) ?? [];

/** The numbers of the entries that hold every word, best first. The last word may be unfinished. */
export async function find(query) {
  const typed = words(query);
  const wanted = typed.filter((word) => word.length <= LONGEST_WORD);
  const name = `=${typed.join(" ")}`;
  const [names, ...matches] = await Promise.all([
    terms(name, true),
    ...wanted.map((word, at) => terms(word, at === wanted.length - 1)),
  ]);
  const [first = [], ...rest] = matches.map(({ found }, at) => wordScores(wanted[at], found));
  const scores = new Map();
  for (const [entry, score] of first) {
    if (rest.every((other) => other.has(entry))) scores.set(entry, rest.reduce((sum, other) => sum + other.get(entry), score));
  }
  // Of names that start as the query does, the shortest is the closest.
  const closeness = (term) => (term === name ? SCORES.name : SCORES.nameStart) - term.length;
  for (const [entry, score] of bestScores(names.found, closeness)) scores.set(entry, score);
  const numbers = [...scores.keys()].sort((a, b) => scores.get(b) - scores.get(a) || a - b);
  return { numbers, isWhole: matches.every((match) => match.isWhole) };
}

export async function entry(number) {
  const { entries } = await file("manifest");
  const at = fileOf(entries, number);
  const [title, where, url, excerpt, status] = (await file(`entries-${at}`))[number - entries[at]];
  return { title, where, url, excerpt, status };
}

/** The terms `word` and `word!` (in a title). For a prefix, every term that starts with it. */
async function terms(word, isPrefix) {
  const firsts = (await file("manifest")).terms;
  const start = fileOf(firsts, word);
  const spanned = fileOf(firsts, word + (isPrefix ? "\uffff" : "!")) - start + 1;
  const count = Math.min(spanned, MOST_FILES_FOR_PREFIX);
  const files = await Promise.all(Array.from({ length: count }, (_, at) => file(`terms-${start + at}`)));
  const fits = ([term]) => (isPrefix ? term.startsWith(word) : term === word || term === `${word}!`);
  return { found: files.flat().filter(fits), isWhole: count === spanned };
}

function wordScores(word, found) {
  const weight = (term) => (term.endsWith("!") ? SCORES.title : SCORES.text);
  return bestScores(found, (term) => weight(term) + (term.replace("!", "") === word ? SCORES.wholeWord : 0));
}

/** For each entry, the score of the best term that it holds. */
function bestScores(found, scoreOf) {
  const scores = new Map();
  for (const [term, gaps] of found) {
    const score = scoreOf(term);
    for (const entry of fromGaps(gaps)) scores.set(entry, Math.max(score, scores.get(entry) ?? 0));
  }
  return scores;
}

const fileOf = (firsts, key) => Math.max(0, firsts.findLastIndex((first) => first <= key));

function fromGaps(gaps) {
  let number = 0;
  return gaps.map((gap) => (number += gap));
}
