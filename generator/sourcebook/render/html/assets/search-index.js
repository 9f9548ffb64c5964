// Reads the files that `site/search_index.py` writes and describes, fetching each when it is needed.

import { fetchCompressed, fetchJson } from "./dom.js";

// A short prefix can match terms in many files. Only the first few of them are fetched.
const MOST_FILES_FOR_PREFIX = 3;

const urlOf = (name) => new URL(`search/${name}`, import.meta.url).href;
const manifest = () => fetchJson(urlOf("manifest.json"));
const fileOf = (firsts, key) => Math.max(0, firsts.findLastIndex((first) => first <= key));
const fetchFile = (name) => fetchCompressed(urlOf(`${name}.bin`));

export async function entry(number) {
  const { entries } = await manifest();
  const at = fileOf(entries, number);
  const [title, where, url, status, text, ids, isCut] = (await fetchFile(`entries-${at}`))[number - entries[at]];
  return { title, where, url, status, text, ids, isCut };
}

/** For each entry, the number of words in its text, as a power of two, and in its title. */
export async function sizes() {
  const [texts, titles] = await fetchFile("sizes");
  return { texts, titles };
}

/** The rows `[term, postings, stem]` of the file where `term` is, or would be. */
export async function rowsNear(term) {
  const { terms } = await manifest();
  return terms.length ? fetchFile(`terms-${fileOf(terms, term)}`) : [];
}

export const rowOf = async (term) => (await rowsNear(term)).find(([one]) => one === term);

export async function rowsStarting(prefix) {
  const { terms } = await manifest();
  const firsts = terms.slice(fileOf(terms, prefix), fileOf(terms, `${prefix}\uffff`) + 1);
  const files = await Promise.all(firsts.slice(0, MOST_FILES_FOR_PREFIX).map(rowsNear));
  return { rows: files.flat().filter(([term]) => term.startsWith(prefix)), isWhole: files.length === firsts.length };
}

/** The site's words of about this length, in a list for each length, likeliest first. */
export async function spellings(length) {
  const lengths = (await manifest()).spellings.filter((one) => Math.abs(one - length) <= 1);
  return Promise.all(lengths.map((one) => fetchFile(`spellings-${one}`)));
}

/** The entries that hold a row's term, with the hashes of the words that follow it in each. */
export function postings([, packed]) {
  let number = 0;
  return [...packed.matchAll(/(\d+)(!?)(\D*)/g)].map(([, gap, title, followers]) => ({
    number: (number += Number(gap)),
    isInTitle: Boolean(title),
    followers,
  }));
}
