// The menu of one facet of an index.

import { el, fill, folded } from "./dom.js";

const MOST_LISTED = 60;
const LONG_LIST = 12;

export function facetMenu(facet, view, onChange) {
  const list = el("div");
  const finder = el("input.sb-field", { type: "search", placeholder: "Find", "aria-label": `Find in ${facet.label}`, oninput: listChoices });
  const menu = el("div.sb-menu", { role: "group", "aria-label": facet.label, tabindex: -1, hidden: true }, facet.choices.length > LONG_LIST && finder, list);
  const name = `Filter by ${facet.label}`;
  const button = el("button.sb-button", { "aria-label": name, "aria-expanded": "false", onclick: () => show(menu.hidden) }, facet.label);
  const root = el("div.sb-facet", { onkeydown, onfocusout }, button, menu);

  function show(isOpen) {
    menu.hidden = !isOpen;
    button.setAttribute("aria-expanded", isOpen);
    document[isOpen ? "addEventListener" : "removeEventListener"]("pointerdown", closeFromOutside);
    if (!isOpen) return;
    listChoices();
    menu.style.left = `min(${root.offsetLeft}px, 100% - ${menu.offsetWidth}px)`;
  }

  function closeFromOutside(event) {
    if (!root.contains(event.target)) show(false);
  }

  function onfocusout(event) {
    if (event.relatedTarget && !root.contains(event.relatedTarget)) show(false);
  }

  function onkeydown(event) {
    if (event.key !== "Escape") return;
    show(false);
    button.focus();
  }

  function listChoices() {
    const counts = view.counts(facet);
    const wanted = folded(finder.value.trim());
    const offered = [...facet.choices.keys()].filter(
      (choice) => (counts[choice] || facet.chosen.has(choice)) && folded(facet.choices[choice]).includes(wanted),
    );
    if (facet.choices.length > LONG_LIST) {
      offered.sort((a, b) => facet.chosen.has(b) - facet.chosen.has(a) || counts[b] - counts[a]);
    }
    const rest = offered.length - MOST_LISTED;
    fill(
      list,
      offered.slice(0, MOST_LISTED).map((choice) => option(choice, counts[choice])),
      rest > 0 && el("p.sb-note", {}, `${rest} more; type to find them.`),
      !offered.length && el("p.sb-note", {}, "Nothing to choose."),
    );
  }

  function option(choice, count) {
    const onchange = (event) => {
      facet.chosen[event.target.checked ? "add" : "delete"](choice);
      onChange();
    };
    const box = el("input.sb-check", { type: "checkbox", checked: facet.chosen.has(choice), onchange });
    return el("label", {}, box, facet.choices[choice], " ", el("small", {}, count.toLocaleString("en")));
  }

  return root;
}
