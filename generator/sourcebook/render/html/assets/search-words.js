// Splits text into words. `words` and `letterFor` must agree with `site/search_words.py`.

const UNSPACED = "[\\u0e00-\\u0eff\\u3040-\\u30ff\\u3400-\\u9fff]";
const LETTER = `(?!${UNSPACED})[\\p{L}\\p{M}\\p{Nl}\\p{No}\\u00ad\\u200c\\u200d]`;
const WORD = new RegExp(`\\p{Nd}+|${UNSPACED}|(?:${LETTER})+(?:\\+\\+(?![a-zA-Z])|[+#](?![a-zA-Z0-9]))?`, "gu");
// In the scripts of India, marks are vowels and not accents.
const ACCENT = /(?![\u0900-\u093b\u093d-\u0dff])\p{M}|[\u00ad\u200c\u200d]/gu;
const QUOTATION_MARK = /["“”„«»「」]/;
const LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
// Each ending, and what the word may end in without it.
const ENDINGS = [
  [/ies$|ied$/, "y"], [/ves$/, "f"], [/s$/, ""], [/es$/, ""], [/ed$|ing$/, ""], [/ed$|ing$/, "e"], [/(.)\1(ed|ing)$/, "$1"],
  [/(ों|ें|ाओं|ाएं|ाएँ|े)$/, ""], [/(ों|ाओं|ाएं|ाएँ|े)$/, "ा"], [/(ियों|ियां|ियाँ)$/, "ी"],
];

export const fold = (text) => text.normalize("NFKD").replace(ACCENT, "").toLowerCase();

export const words = (text) => fold(text).match(WORD) ?? [];

/** The words of a text, each with its place in the text as it is written. */
export const placedWords = (text) =>
  [...text.matchAll(WORD)].flatMap(({ 0: written, index }) => words(written).map((word) => ({ word, start: index, end: index + written.length })));

export const isNumber = (word) => /^\p{Nd}/u.test(word);

/** A hash of the word, as one of 52 letters. It starts from the Adler-32 checksum. */
export function letterFor(word) {
  let [low, high] = [1, 0];
  for (const byte of new TextEncoder().encode(word)) {
    low = (low + byte) % 65521;
    high = (high + low) % 65521;
  }
  return LETTERS[((high * 65536 + low) % 65521) % LETTERS.length];
}

/** The words of a query. One that `isTied` must directly follow the one before it, as in `FP8` or in quotes. */
export function parseQuery(query) {
  const parts = fold(query).split(QUOTATION_MARK);
  return parts.flatMap((part, place) => {
    const isQuoted = place % 2 === 1;
    return [...part.matchAll(WORD)].map(({ 0: word, index }, at, all) => ({
      word,
      isQuoted,
      isTied: at > 0 && (isQuoted || all[at - 1].index + all[at - 1][0].length === index),
      isUnfinished: place === parts.length - 1 && at === all.length - 1 && !isNumber(word),
    }));
  });
}

/** Guesses at a word's plain form. The index has the stems only of the words that the site uses. */
export const plainForms = (word) =>
  ENDINGS.map(([ending, plain]) => word.replace(ending, plain)).filter((form) => form !== word && form.length > 2);

/** Whether one letter added, dropped or changed, or two swapped, turns `a` into `b`. */
export function isOneTypoApart(a, b) {
  if (a === b || Math.abs(a.length - b.length) > 1) return false;
  let at = 0;
  while (a[at] === b[at]) at++;
  const isSameAfter = (inA, inB) => a.slice(at + inA) === b.slice(at + inB);
  return isSameAfter(1, 1) || isSameAfter(1, 0) || isSameAfter(0, 1) || (a[at] === b[at + 1] && a[at + 1] === b[at] && isSameAfter(2, 2));
}
