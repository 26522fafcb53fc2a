// Draws each chart in its box. SVG lets the style sheet shrink a chart to fit a phone.
for (const box of document.querySelectorAll(".interactive-figure")) {
  const spec = JSON.parse(box.querySelector("script").textContent);
  if (spec.hconcat && window.innerWidth < 600) {
    spec.vconcat = spec.hconcat;
    delete spec.hconcat;
  }
  const chart = box.appendChild(document.createElement("div"));
  vegaEmbed(chart, spec, { mode: "vega-lite", renderer: "svg", actions: false });
}
