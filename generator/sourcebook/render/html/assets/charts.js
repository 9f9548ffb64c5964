// Lets a chart's points and bars open their evidence cards.
//
// The pointer stands for the nearest value, so a finger need not hit a small marker, and a line
// without markers opens too. That value gets an outline, which cards.js takes for any other value.

const SVG = "http://www.w3.org/2000/svg";
const REACH = 22; // In the picture's pixels.
const RADIUS = 8;

export function enhance(chart) {
  const axes = chart.querySelector("svg > g");
  // Each is a card's number, then a point or the corners of a bar.
  const spots = JSON.parse(chart.dataset.spots);
  const outlines = new Map();
  let pointed;

  function outlineOf(spot) {
    if (!outlines.has(spot)) outlines.set(spot, axes.appendChild(outline(spot)));
    return outlines.get(spot);
  }

  /** The outlines of the nearest values. There are several where points coincide. */
  function nearest(event) {
    const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(axes.getScreenCTM().inverse());
    const distances = spots.map((spot) => distance(spot, at));
    const least = distances.reduce((a, b) => Math.min(a, b), REACH);
    return spots.filter((_, index) => distances[index] <= least + 0.01).map(outlineOf);
  }

  function point(target) {
    pointed?.classList.remove("sb-pointed");
    pointed = target;
    pointed?.classList.add("sb-pointed");
    chart.style.cursor = target ? "pointer" : "";
  }

  chart.addEventListener("pointermove", (event) => {
    if (event.pointerType === "touch") return;
    const found = nearest(event);
    if (found.includes(pointed) || found[0] === pointed) return;
    point(found[0]);
    (pointed ?? chart).dispatchEvent(new PointerEvent("pointerover", { bubbles: true }));
  });
  chart.addEventListener("pointerleave", (event) => event.pointerType === "touch" || point());

  let clicked;
  chart.addEventListener("click", (event) => {
    if (event.target !== chart) return;
    // Each further click on coinciding points opens the next of them.
    const found = nearest(event);
    clicked = found[(found.indexOf(clicked) + 1) % found.length];
    point(clicked);
    clicked?.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
  });
}

function distance([, left, top, right = left, bottom = top], { x, y }) {
  return Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));
}

function outline([card, left, top, right, bottom]) {
  const shape = document.createElementNS(SVG, "rect");
  const box =
    right === undefined
      ? { x: left - RADIUS, y: top - RADIUS, width: 2 * RADIUS, height: 2 * RADIUS, rx: RADIUS }
      : { x: left - 1, y: top - 1, width: right - left + 2, height: bottom - top + 2 };
  for (const [name, value] of Object.entries({ ...box, class: "sb-value", "data-card": card })) shape.setAttribute(name, value);
  return shape;
}
