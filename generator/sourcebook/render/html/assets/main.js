// Runs on every page, and fetches each other script once a page needs it.

import { watchCards } from "./cards.js";
import { offerSearch } from "./search-button.js";

const PARTS = [
  [".sb-table:not(.sb-index *)", () => import("./tables.js")],
  [".sb-index", () => import("./index.js")],
  [".sb-compare", () => import("./compare.js")],
  ["div.mermaid", () => import("./diagrams.js")],
];

let placedStyles = findStyles();

function findStyles() {
  return document.querySelector('link[href*="/sourcebook.css"]');
}

function enhancePage() {
  // A page that MkDocs renders lacks our styles, and is left as it is.
  const styles = findStyles();
  offerSearch(Boolean(styles));
  if (!styles) return;
  putAfterTheme(styles);
  // Mermaid would draw these itself on load: in one colour scheme, and with no size in a closed tab.
  if (window.mermaid?.render) {
    for (const diagram of document.querySelectorAll("div.mermaid")) diagram.dataset.processed = "true";
  }
  for (const [selector, load] of PARTS) {
    const found = document.querySelectorAll(selector);
    if (found.length) load().then((part) => found.forEach((one) => part.enhance(one)));
  }
}

/** Coming from a page without them, instant navigation adds styles last, over the project's own. */
function putAfterTheme(styles) {
  const [main, palette] = ["main", "palette"].map((name) => document.querySelector(`link[href*="assets/stylesheets/${name}."]`));
  if (!main || styles === placedStyles) return;
  placedStyles = styles;
  main.after(...[palette, styles].filter(Boolean));
}

/** Instant navigation assigns to the `href` of every link, and gives up at one in a drawing. */
function allowLinksInDrawings() {
  Object.defineProperty(SVGAElement.prototype, "href", { set() {} });
}

allowLinksInDrawings();
document.documentElement.classList.add("sb-scripted");
watchCards();
// Under `navigation.instant`, Material swaps the content in and announces it here.
if (window.document$) window.document$.subscribe(enhancePage);
else enhancePage();
