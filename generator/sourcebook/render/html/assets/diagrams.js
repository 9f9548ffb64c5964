// Draws diagrams in the browser, with the Mermaid that the mermaid2 plugin has loaded.
// Each is drawn for both colour schemes, as at build time. Drawing happens outside the page's layout,
// because an element in a closed tab has no size to measure.

import { el, fill } from "./dom.js";

const FONT = "Helvetica, Arial, Liberation Sans, sans-serif";
// The same as in `blocks/drawing.py`.
const COLOURS = {
  light: {
    primaryColor: "#eef1fb",
    primaryBorderColor: "#5c6bc0",
    primaryTextColor: "#1b1f2a",
    lineColor: "#5f6675",
    edgeLabelBackground: "#ffffff",
    secondaryColor: "#e6f4f1",
    tertiaryColor: "#f7f8fb",
  },
  dark: {
    darkMode: true,
    background: "#1e2129",
    primaryColor: "#2b3245",
    primaryBorderColor: "#8c9eff",
    primaryTextColor: "#e6e9f2",
    lineColor: "#aab1c2",
    edgeLabelBackground: "#1e2129",
    secondaryColor: "#25403c",
    tertiaryColor: "#252936",
  },
};
// The settings from the plugin's `arguments`, saved before `draw` replaces them.
const given = window.mermaid?.mermaidAPI?.getSiteConfig();
let queue = Promise.resolve();
let serial = 0;

export function enhance(diagram) {
  // If Mermaid was loaded as a module, there is no `window.mermaid`. The plugin then draws.
  if (!given) return;
  // Mermaid's settings are global, so draw one diagram at a time.
  queue = queue.then(() => draw(diagram)).catch((error) => {
    diagram.after(el("p.sb-note", { role: "alert" }, `This diagram could not be drawn: ${error.message}`));
  });
}

async function draw(diagram) {
  const drawings = [];
  for (const scheme of Object.keys(COLOURS)) {
    window.mermaid.initialize(settings(scheme));
    const { svg, bindFunctions } = await window.mermaid.render(`sb-mermaid-${(serial += 1)}`, diagram.textContent);
    const drawing = el(`div.sb-drawing.sb-${scheme}`);
    drawing.innerHTML = svg; // Mermaid has sanitised it, and the build has escaped any text of a record.
    bindFunctions?.(drawing);
    drawings.push(drawing);
  }
  fill(diagram, drawings);
}

function settings(scheme) {
  const shared = { ...given, startOnLoad: false, suppressErrorRendering: true };
  if (given.theme !== "default") return shared;
  return { ...shared, theme: "base", fontFamily: FONT, themeVariables: { ...COLOURS[scheme], fontFamily: FONT } };
}
