// Helpers to build elements and fetch the site's files. Records' text is inserted as text, never as HTML.

import { say, statusWord } from "./words.js";

const ROOT = new URL("../../", import.meta.url);
const FLAGGED = ["draft", "contested", "deprecated"];
const fetched = new Map();

const isGiven = (value) => value !== undefined && value !== null && value !== false;
const present = (children) => children.flat(Infinity).filter((one) => isGiven(one) && one !== "");

/** Creates an element: `el("a.sb-record", {href, onclick}, "text")`. Skips null, undefined and false. */
export function el(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(key.slice("on".length), value);
    else if (isGiven(value)) element.setAttribute(key, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...present(children));
  return element;
}

export const joined = (items, separator) => items.map((item, at) => [at ? separator : "", item]);

/** Returns "draft", "contested" or "deprecated" if the status is one of them, else undefined. */
export const flagOf = (status) => FLAGGED.find((one) => one === status?.toLowerCase());

export const badge = (status) => el("span.sb-badge", { "data-status": status.toLowerCase() }, statusWord(status));

export const recordLink = ({ name, page, status }) =>
  el("a.sb-record", { href: siteUrl(page), "data-status": flagOf(status) }, name);

export const siteUrl = (path) => new URL(path, ROOT).href;

export const fetchJson = (url) => fetchOnce(url, (response) => response.json());

const inflate = (response) => new Response(response.body.pipeThrough(new DecompressionStream("deflate"))).json();

/** Fetches a `.bin` file, which is JSON compressed with zlib. */
export const fetchCompressed = (url) => fetchOnce(url, inflate);

/** Fetches a file and caches what `read` makes of it. A failure is not cached, so the next call retries. */
function fetchOnce(url, read) {
  if (!fetched.has(url)) {
    const loading = fetch(url).then((response) => {
      if (!response.ok) throw new Error(`${url}: ${response.status}`);
      return read(response);
    });
    loading.catch(() => fetched.delete(url));
    fetched.set(url, loading);
  }
  return fetched.get(url);
}

/** An alert. `message` is a sentence that says what could not be loaded. */
export const loadFailure = (message) => el("p.sb-note", { role: "alert" }, message, " ", say("Check the connection, and try again."));

/** Stores the page's state in the URL's query, without adding a history entry. */
export function setQuery(parameters) {
  const url = new URL(location);
  url.search = parameters;
  history.replaceState(history.state, "", url);
}

/** Lower-cases text and removes accents, for matching what a reader types. */
export const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
