// The colours of diagrams. They are the same as in `blocks/diagram_theme.py`.

export const FONT = "Helvetica, Arial, Liberation Sans, sans-serif";

function theme({ paper, ink, box, border, line, second, third, done, alarm, series }, more = {}) {
  const numbered = (name, first, colours) => Object.fromEntries(colours.map((one, at) => [name + (first + at), one]));
  const inks = series.map(() => ink);
  return {
    fontFamily: FONT,
    background: paper,
    primaryColor: box,
    primaryBorderColor: border,
    primaryTextColor: ink,
    lineColor: line,
    edgeLabelBackground: paper,
    secondaryColor: second,
    tertiaryColor: third,
    doneTaskBkgColor: done,
    doneTaskBorderColor: line,
    activeTaskBkgColor: series[0],
    critBkgColor: alarm,
    taskTextDarkColor: ink,
    altSectionBkgColor: paper,
    pieOpacity: "1",
    pieStrokeColor: paper,
    pieOuterStrokeColor: paper,
    commitLabelColor: ink,
    quadrantPointFill: border,
    ...numbered("pie", 1, series),
    ...numbered("cScale", 0, series),
    ...numbered("cScaleLabel", 0, inks),
    ...numbered("git", 0, series.slice(0, 8)),
    ...numbered("gitBranchLabel", 0, inks.slice(0, 8)),
    xyChart: { backgroundColor: paper, plotColorPalette: [border, "#c9770a", "#2a9d78", "#d1568a", line].join() },
    ...more,
  };
}

export const THEMES = {
  light: {
    themeVariables: theme({
      paper: "#ffffff", ink: "#1b1f2a", box: "#eef1fb", border: "#5c6bc0", line: "#5f6675",
      second: "#e6f4f1", third: "#f7f8fb", done: "#d3d6de", alarm: "#f6b3ad",
      series: "#8fb0f0 #f5b861 #7fd0ae #f29bb5 #c3a6ee #e3dd6e #6fdcea #f08f73 #b9bec9 #a6d66f #e59be0 #cfb095".split(" "),
    }),
  },
  dark: {
    themeVariables: theme({
      paper: "#1e2129", ink: "#e6e9f2", box: "#2b3245", border: "#8c9eff", line: "#aab1c2",
      second: "#25403c", third: "#252936", done: "#4a4f5c", alarm: "#96302b",
      series: "#3560b8 #91560a #1c7053 #a8386a #6f4bb8 #66660f #146b85 #ad3c24 #5a6070 #3d701c #933a96 #75543d".split(" "),
    }, { darkMode: true, noteBkgColor: "#4a4424", noteTextColor: "#e6e9f2" }),
    themeCSS: "rect.rect{fill-opacity:.2}",
  },
};
