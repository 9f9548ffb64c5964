// The search dialog: a field, and results as the reader types.

import { badge, counted, el, failure, fill, flagOf, folded, siteUrl } from "./dom.js";
import { entry, find, words } from "./search.js";

const RESULTS_AT_ONCE = 8;
const EXCERPT_LENGTH = 170;
const EXCERPT_LEAD = 50;
const TYPING_PAUSE = 120;
const PROMPT = "Search chapters, records and sources.";

const field = el("input.sb-field", { type: "search", placeholder: "Search", "aria-label": "Search", autocomplete: "off", oninput });
const status = el("p.sb-note", { role: "status" }, PROMPT);
const results = el("div.sb-results");
const dialog = el(
  "dialog.sb-search.md-typeset",
  { "aria-label": "Search", onkeydown, onclick },
  el("div.sb-bar", {}, field, el("button.sb-action", { onclick: () => dialog.close() }, "Close")),
  status,
  results,
);
let timer;

export function openSearch() {
  if (!dialog.isConnected) document.body.append(dialog);
  if (!dialog.open) dialog.showModal();
  field.select();
}

function oninput() {
  clearTimeout(timer);
  timer = setTimeout(search, TYPING_PAUSE);
}

function onclick(event) {
  if (event.target === dialog || event.target.closest("a")) dialog.close();
}

async function onkeydown(event) {
  event.stopPropagation(); // Otherwise Material's shortcuts, such as `n`, would change the page.
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    const stops = [field, ...results.children];
    stops[stops.indexOf(event.target) + step]?.focus();
  } else if (event.key === "Escape") {
    event.preventDefault(); // By default, Escape only clears a search field.
    dialog.close();
  } else if (event.key === "Enter" && event.target === field && !event.isComposing) {
    clearTimeout(timer);
    await search();
    results.querySelector("a")?.click();
  }
}

async function search() {
  const query = field.value;
  if (!words(query).length) return show(PROMPT, []);
  try {
    const { numbers, isWhole } = await find(query);
    const links = await batch(numbers, query);
    const count = `${isWhole ? "" : "At least "}${counted(numbers.length, "result")}`;
    const none = isWhole ? "No results" : "Type more of the last word.";
    if (query === field.value) show(numbers.length ? count : none, links);
  } catch {
    show("", failure("The search index"));
  }
}

function show(summary, content) {
  status.textContent = summary;
  fill(results, content).scrollTop = 0;
}

/** Links to the first of `numbers`, and a button for the rest. */
async function batch(numbers, query) {
  const entries = await Promise.all(numbers.slice(0, RESULTS_AT_ONCE).map(entry));
  // The index drops punctuation, so it cannot tell `Command R` from `Command R+`.
  const typed = folded(query.trim());
  const hasId = (url) => url.replace(/index\.html$/, "").endsWith(`/${typed}/`) || url.endsWith(`?${new URLSearchParams({ id: typed })}`);
  const isExact = ({ title, url }) => folded(title) === typed || hasId(url);
  const rest = numbers.slice(RESULTS_AT_ONCE);
  const showMore = async ({ target }) => {
    const links = await batch(rest, query).catch(() => [failure("The search index")]);
    target.replaceWith(...links);
    links[0].focus();
  };
  const links = entries.sort((a, b) => isExact(b) - isExact(a)).map((one) => result(one, words(query)));
  return rest.length ? [...links, el("button.sb-action", { onclick: showMore }, "Show more")] : links;
}

function result({ title, where, url, excerpt, status }, wanted) {
  return el(
    "a.sb-result",
    { href: siteUrl(url) },
    el("b", {}, title),
    " ",
    flagOf(status) && [badge(status), " "],
    el("small", {}, where),
    el("p", {}, marked(excerpt, wanted)),
  );
}

/** An excerpt of `text` around the first match, with each match highlighted. */
function marked(text, wanted) {
  // Words hold only letters and digits, so none needs escaping.
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}])(${wanted.join("|")})`, "iu");
  const found = text.search(pattern);
  const start = found > EXCERPT_LENGTH - EXCERPT_LEAD ? text.lastIndexOf(" ", found - EXCERPT_LEAD) + 1 : 0;
  const end = start + EXCERPT_LENGTH;
  const stretch = end < text.length ? `${text.slice(start, end).replace(/ \S*$/, "")} …` : text.slice(start);
  return [start > 0 && "… ", stretch.split(pattern).map((part, at) => (at % 2 ? el("mark", {}, part) : part))];
}
