// Opens, places and closes the evidence card.
//
// Hover and focus give a preview, which leaves with them. A click, a tap or Enter pins the card and
// moves the focus into it, so Tab passes through its links only for a reader who asked for it.

import { el, fill, loadFailure } from "./dom.js";
import { OPENERS, evidenceOf } from "./evidence.js";
import { say } from "./words.js";

const HOVER_DELAY = 180;
const GAP = 6;
const MARGIN = 8;

const card = el("div.sb-card.md-typeset", { popover: "manual", role: "dialog", "aria-label": say("Evidence"), tabindex: -1 });
let opener = null;
let isPinned = false;
let isReturningFocus = false;
let timer;
let latestLoad;

const openerOf = (event) => event.target.closest?.(OPENERS);

export function watchCards() {
  if (!card.showPopover) return; // In an old browser, values stay links to their records.
  // These capture, to come before Material's instant navigation and a dialog's own Escape.
  document.addEventListener("click", onClick, true);
  document.addEventListener("keydown", onKey, true);
  document.addEventListener("scroll", (event) => card.contains(event.target) || follow(), true);
  document.addEventListener("pointerover", onHover);
  document.addEventListener("focusin", onFocus);
  window.addEventListener("resize", follow);
  window.document$?.subscribe(close);
}

function onClick(event) {
  const target = openerOf(event);
  const link = event.target.closest?.("a");
  if (!target || (link && link !== target)) {
    // Later, so that a link in the card is still there to be followed.
    if (opener && (link || !card.contains(event.target))) later(close, 0);
  } else if (!(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    event.stopPropagation();
    if (target === opener && isPinned) close();
    else open(target, "pin");
  }
}

function onKey(event) {
  if (event.key === "Enter" && event.target.matches?.(OPENERS) && !event.target.href) {
    event.target.click();
  } else if (opener && event.key === "Escape") {
    event.preventDefault();
    dismiss();
  } else if (event.key === "Tab" && card.contains(event.target)) {
    const stops = [card, ...card.querySelectorAll("summary, a:not(details:not([open]) a)")];
    const at = stops.indexOf(event.target);
    if (event.shiftKey ? at > 1 : at < stops.length - 1) return;
    // Forwards, the browser then goes on from the opener as if there had been no card.
    if (event.shiftKey) event.preventDefault();
    dismiss();
  }
}

function onHover(event) {
  if (isPinned || event.pointerType === "touch") return;
  const target = openerOf(event);
  if (card.contains(event.target) || (target && target === opener)) clearTimeout(timer);
  else later(target ? () => open(target, "hover") : close, HOVER_DELAY);
}

function onFocus(event) {
  if (isReturningFocus || card.contains(event.target) || event.target === opener) return;
  if (event.target.matches(OPENERS) && event.target.matches(":focus-visible")) open(event.target, "focus");
  else close();
}

function later(action, delay) {
  clearTimeout(timer);
  timer = setTimeout(action, delay);
}

async function open(target, how) {
  clearTimeout(timer);
  if (target !== opener) close();
  opener = target;
  isPinned = how === "pin";
  const load = Promise.all([import("./card-content.js"), evidenceOf(target)]).then(
    ([{ cardContent }, evidence]) => cardContent(evidence, target),
    () => loadFailure(say("The evidence could not be loaded.")),
  );
  const content = await (latestLoad = load);
  if (opener !== target || load !== latestLoad) return; // A preview may load after the pinned card.
  fill(card, content, how === "focus" && el("p.sb-card-hint", {}, say("Enter reaches the links; Escape closes.")));
  // Whatever is outside an open dialog is inert.
  if (!card.isConnected) (target.closest("dialog") ?? document.body).append(card);
  card.togglePopover(true);
  if (target.href) target.setAttribute("aria-expanded", "true");
  place();
  if (isPinned) card.focus({ preventScroll: true });
}

function close() {
  clearTimeout(timer);
  opener?.removeAttribute("aria-expanded");
  opener = null;
  isPinned = false;
  card.remove();
}

function dismiss() {
  isReturningFocus = true;
  if (card.contains(document.activeElement)) opener.focus();
  isReturningFocus = false;
  close();
}

function follow() {
  if (!card.isConnected) return;
  const box = opener.getBoundingClientRect();
  if (!opener.isConnected || box.bottom < 0 || box.top > innerHeight) close();
  else place();
}

/** Under the opener if it fits there, else on the side with more room. */
function place() {
  const box = opener.getBoundingClientRect();
  const below = innerHeight - box.bottom - GAP - MARGIN;
  const above = box.top - GAP - MARGIN;
  const isBelow = card.scrollHeight < below || below >= above;
  card.style.maxHeight = `${isBelow ? below : above}px`;
  const furthest = document.documentElement.clientWidth - card.offsetWidth - MARGIN;
  card.style.left = `${Math.max(MARGIN, Math.min(box.left - 2 * MARGIN, furthest))}px`;
  card.style.top = `${isBelow ? box.bottom + GAP : box.top - GAP - card.offsetHeight}px`;
}
