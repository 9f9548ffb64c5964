// Building elements and fetching the site's files. Text from a record only ever becomes a text node.

const ROOT = new URL("../../", import.meta.url);
const FLAGGED = ["draft", "contested", "deprecated"];
const fetched = new Map();

const isGiven = (value) => value !== undefined && value !== null && value !== false;
const present = (children) => children.flat(Infinity).filter((one) => isGiven(one) && one !== "");

/** `el("a.sb-record", {href, onclick}, "text")`. Attributes and children that are absent are skipped. */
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

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** The status, if it is one that readers should be wary of. */
export const flagOf = (status) => FLAGGED.find((one) => one === status?.toLowerCase());

export const badge = (status) => el("span.sb-badge", { "data-status": status.toLowerCase() }, status);

export const recordLink = ({ name, page, status }) =>
  el("a.sb-record", { href: siteUrl(page), "data-status": flagOf(status) }, name);

export const siteUrl = (path) => new URL(path, ROOT).href;

/** Each file is fetched once; one that failed is tried again. */
export function fetchJson(url) {
  if (!fetched.has(url)) {
    const loading = fetch(url).then((response) => {
      if (!response.ok) throw new Error(`${url}: ${response.status}`);
      return response.json();
    });
    loading.catch(() => fetched.delete(url));
    fetched.set(url, loading);
  }
  return fetched.get(url);
}

export const failure = (what) =>
  el("p.sb-note", { role: "alert" }, `${what} could not be loaded. Check the connection, and try again.`);

/** Keeps a page's state in its address, without adding to the history. */
export function setQuery(parameters) {
  const url = new URL(location);
  url.search = parameters;
  history.replaceState(history.state, "", url);
}

/** For matching what a reader types: no case, no accents. */
export const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
