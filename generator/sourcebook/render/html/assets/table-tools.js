// Controls for both built tables and those drawn in the browser: sorting, a hint that columns are
// scrolled out of view, a full-width view and a download button.

import { counted, el, failure } from "./dom.js";

/** `box` is a `.sb-table`; `download` saves it as CSV. */
export function addTools(box, download) {
  const scroller = box.querySelector(".sb-scroll");
  const hint = el("span");
  const widen = el("button.sb-action", { onclick: () => openFullWidth(box, widen) }, "Full width");
  const save = async () => {
    box.querySelector("[role=alert]")?.remove();
    try {
      await download();
    } catch {
      box.append(failure("The data"));
    }
  };
  box.append(el("div.sb-tools", {}, hint, widen, el("button.sb-action", { onclick: save }, "Download CSV")));

  const update = () => showOverflow(scroller, hint);
  scroller.addEventListener("scroll", update, { passive: true });
  const observer = new ResizeObserver(update);
  observer.observe(scroller);
  observer.observe(scroller.firstElementChild);
}

/** The row with a heading for each column. Rows of spanning headings may be above it. */
export const headerOf = (table) => table.tHead?.lastElementChild ?? table.rows[0];

/** Makes a column's heading sort it: up, then down, then as it was. `sort` gets 1, -1 or 0. */
export function sortOnClick(heading, sort) {
  // A button cannot hold a link, so beside one it is only the arrow.
  const button = heading.querySelector("a")
    ? el("button.sb-sort", { "aria-label": `Sort by ${heading.textContent}` })
    : el("button.sb-sort", {}, [...heading.childNodes]);
  button.addEventListener("click", () => {
    const direction = { ascending: -1, descending: 0 }[heading.getAttribute("aria-sort")] ?? 1;
    markSorted(heading, direction);
    sort(direction);
  });
  heading.append(button);
}

export function markSorted(heading, direction) {
  for (const other of heading.parentElement.children) other.removeAttribute("aria-sort");
  if (direction) heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
}

/** A comparator for rows. Those with no rank, such as n/d, go last in both directions. */
export const byRank = (rankOf, direction) => (a, b) => {
  const [first, second] = [rankOf(a) ?? null, rankOf(b) ?? null];
  return first === null || second === null ? (first === null) - (second === null) : (first - second) * direction;
};

function showOverflow(scroller, hint) {
  const along = Math.abs(scroller.scrollLeft);
  const sides = {
    start: along > 1,
    end: scroller.scrollWidth - scroller.clientWidth - along > 1,
    below: scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop > 1,
  };
  scroller.dataset.more = Object.keys(sides).filter((side) => sides[side]).join(" ");
  const edge = scroller.getBoundingClientRect().right;
  const headings = [...headerOf(scroller.firstElementChild).cells];
  const hidden = headings.filter((one) => one.getBoundingClientRect().right > edge + 1).length;
  hint.textContent = sides.end && hidden ? `${counted(hidden, "more column")} →` : sides.below ? "More rows ↓" : "";
}

/** Moves the table into a dialog. A copy would lose its sort order and event listeners. */
function openFullWidth(box, button) {
  const seat = el("div");
  seat.style.height = `${box.offsetHeight}px`;
  seat.style.margin = getComputedStyle(box).margin;
  box.replaceWith(seat);
  button.hidden = true;
  const restore = () => {
    seat.replaceWith(box);
    dialog.remove();
    button.hidden = false;
    button.focus({ preventScroll: true });
  };
  // Close on any link: one that does not reload the page would leave the dialog over its target.
  const onclick = (event) => event.target.closest("a[href]") && dialog.close();
  const dialog = el(
    "dialog.sb-full.md-typeset",
    { "aria-label": box.querySelector(".sb-scroll").getAttribute("aria-label"), onclose: restore, onclick },
    el("button.sb-button", { onclick: () => dialog.close() }, "Close"),
    box,
  );
  document.body.append(dialog);
  dialog.showModal();
}
