// Picks the stretch of a result's text that best shows why it was found.

import { placedWords } from "./search-words.js";

const LENGTH = 170;
const LEAD = 40;
const LONGEST_WORD = 20;

/** Strings that are by turns plain and a match. `terms` has a set of words for each word of the query. */
export function excerpt(text, terms, title = "") {
  const matches = matchesIn(text, terms);
  const best = bestStart(matches, new Set(matchesIn(title, terms).map(({ which }) => which)));
  let start = 0;
  if (best && best.end > LENGTH - 2 * LEAD) {
    const from = Math.max(0, best.start - LEAD);
    const line = text.lastIndexOf("\n", best.start) + 1;
    const space = text.indexOf(" ", from) + 1;
    start = line >= from - LEAD ? line : space > 0 && space <= best.start ? space : from;
  }
  let end = Math.min(text.length, start + LENGTH);
  const space = Math.max(text.lastIndexOf(" ", end), text.lastIndexOf("\n", end));
  if (end < text.length && space > end - LONGEST_WORD) end = space;
  const parts = marked(text, matches, start, end);
  if (start > 0 && text[start - 1] !== "\n") parts[0] = `… ${parts[0]}`;
  if (end < text.length) parts.push(`${parts.pop()} …`);
  return parts.map((part) => part.replaceAll("\n", " · "));
}

function matchesIn(text, terms) {
  const all = placedWords(text).map((one, at) => ({ ...one, at, which: terms.findIndex((set) => set.has(one.word)) }));
  const found = all.filter(({ which }) => which >= 0);
  for (const [at, one] of found.entries()) one.isFollowed = found[at + 1]?.at === one.at + 1 && terms[one.which + 1]?.has(found[at + 1].word);
  // A lone "3" or "a" is not why `Trainium3` or "a pump" was found, if a phrase is there.
  const hasPhrase = found.some(({ isFollowed }) => isFollowed);
  return found.filter((one, at) => !hasPhrase || one.word.length > 2 || one.isFollowed || found[at - 1]?.isFollowed);
}

/** The match that is followed soonest by most of the query. Words that the title shows count less. */
function bestStart(matches, inTitle) {
  let [best, most] = [undefined, 0];
  for (const [at, first] of matches.entries()) {
    const near = matches.slice(at, at + LENGTH / 2).filter(({ end }) => end <= first.start + LENGTH - 2 * LEAD);
    const count = (some) => new Set(some.map(({ which }) => which)).size;
    const score = count(near) + count(near.filter(({ which }) => !inTitle.has(which))) + 2 * count(near.filter((one) => one.isFollowed)) + (first.isFollowed ? 0.5 : 0);
    if (score > most) [best, most] = [first, score];
  }
  // If the title shows the whole match, the opening words say more than a later mention.
  return matches.every(({ which }) => inTitle.has(which)) && inTitle.size ? undefined : best;
}

function marked(text, matches, start, end) {
  const parts = [];
  let done = start;
  for (const match of matches) {
    if (match.start < done || match.end > end) continue;
    const between = text.slice(done, match.start);
    if (parts.length && !between.trim() && between !== "\n") parts.push(parts.pop() + text.slice(done, match.end));
    else parts.push(between, text.slice(match.start, match.end));
    done = match.end;
  }
  return [...parts, text.slice(done, end)];
}
