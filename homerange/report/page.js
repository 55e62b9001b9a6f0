// Wires the page's switches and sections to Plotly. `overview` and `figures` come from the page.
const settings = { responsive: true, displaylogo: false };
const switches = document.getElementById("switches");
const map = document.getElementById("map");
const shown = () => overview.data.map((trace) => trace.meta.every((name) => switches.elements[name].checked));
// A map of animals gives its unit in metres. A pitch has none, and always shows the same ground.
const metres = overview.layout.meta?.metres;
const whole = ["xaxis", "yaxis"].map((axis) => [...(overview.layout[axis].range ?? [-1, 1])]);

// The axes' ranges that hold the chosen groups, whatever else is drawn round them.
function selection() {
  const visible = shown();
  const chosen = overview.data.filter((trace, index) => visible[index] && trace.meta[0]?.startsWith("group-"));
  return ["x", "y"].map((axis, index) => {
    const values = metres ? chosen.flatMap((trace) => trace[axis]).filter((value) => value !== null) : [];
    if (!values.length) return [...whole[index]];
    const framed = switches.querySelector("[name^=group-]:not(:checked)") ? [] : (overview.layout.shapes ?? []);
    values.push(...framed.flatMap((frame) => [frame[`${axis}0`], frame[`${axis}1`]]));
    const low = values.reduce((a, b) => Math.min(a, b));
    const high = values.reduce((a, b) => Math.max(a, b));
    const margin = (high - low) * 0.07 || 10 / metres;
    return [low - margin, high + margin];
  });
}

function follow() {
  const [x, y] = selection();
  // With nothing chosen there is nothing to follow.
  const any = switches.querySelector("[name^=group-]:checked");
  return any ? { "xaxis.range": x, "yaxis.range": y } : {};
}

function drawScale() {
  const [bar, area] = [document.getElementById("scale"), map.querySelector(".nsewdrag")];
  if (!bar || !area) return;
  const [left, top, width, height] = ["x", "y", "width", "height"].map((name) => +area.getAttribute(name));
  const [low, high] = map.layout.xaxis.range;
  const across = (high - low) * metres;
  const power = 10 ** Math.floor(Math.log10(across / 4));
  const length = power * ([5, 2].find((step) => step * power <= across / 4) ?? 1);
  const [number, unit] = length >= 1000 ? [length / 1000, "km"] : [length, "m"];
  bar.textContent = `${number.toLocaleString("en")} ${unit}`;
  Object.assign(bar.style, { width: `${(width * length) / across}px`, left: `${left + 12}px`, top: `${top + height - 30}px` });
}

shown().forEach((visible, index) => (overview.data[index].visible = visible));
[overview.layout.xaxis.range, overview.layout.yaxis.range] = selection();
// The wheel and a finger scroll the page. They move the map only with Ctrl, or after its pan button.
if (matchMedia("(pointer: coarse)").matches) overview.layout.dragmode = false;
map.addEventListener("wheel", (event) => event.ctrlKey || event.metaKey || event.stopPropagation(), true);
const tool = (name, icon, change) => ({ name, icon: Plotly.Icons[icon], click: () => Plotly.relayout(map, change()) });
const buttons = [
  tool("Drag to move the map, on or off", "pan", () => ({ dragmode: map.layout.dragmode ? false : "pan" })),
  "zoomIn2d",
  "zoomOut2d",
  tool("Show all that is chosen", "autoscale", follow),
  "toImage",
];
Plotly.newPlot(map, overview.data, overview.layout, {
  ...settings,
  scrollZoom: true,
  doubleClick: false,
  displayModeBar: true,
  modeBarButtons: [buttons],
}).then(drawScale);
map.on("plotly_afterplot", drawScale);
map.on("plotly_relayout", drawScale);

switches.addEventListener("change", ({ target }) => {
  if (target.id === "all") {
    switches.querySelectorAll("[name^=group-]").forEach((box) => (box.checked = target.checked));
  }
  Plotly.update(map, { visible: shown() }, target.closest(".groups") ? follow() : {});
});

// A section's figures are drawn when it is first opened, so that a large study loads at once.
const sections = [...document.querySelectorAll("details")];
function draw(section, index) {
  const holder = section.querySelector(".figures");
  if (!section.open || holder.children.length) return;
  const boxes = figures[index].map(() => holder.appendChild(document.createElement("div")));
  figures[index].forEach(({ data, layout }, place) => {
    const markings = overview.data.filter((trace) => !trace.meta.length).map((trace) => ({ ...trace }));
    Plotly.newPlot(boxes[place], [...data, ...markings], layout, { ...settings, displayModeBar: false });
  });
}
sections.forEach((section, index) => {
  section.addEventListener("toggle", () => draw(section, index));
  document.querySelector(`a[href="#${section.id}"]`).addEventListener("click", () => (section.open = true));
  draw(section, index);
});

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
document.querySelector("#find")?.addEventListener("input", ({ target }) => {
  for (const section of sections) {
    const name = folded(section.querySelector("summary").textContent);
    section.classList.toggle("unmatched", !name.includes(folded(target.value.trim())));
  }
  const found = sections.filter((section) => !section.classList.contains("unmatched"));
  if (found.length === 1) found[0].open = true;
});

// A browser prints what is there when this returns, so the charts take the paper's size at once.
let closed = [];
function layOut(printing) {
  document.body.classList.toggle("printing", printing);
  for (const plot of document.querySelectorAll("#map, details[open] .js-plotly-plot")) {
    Plotly.relayout(plot, { width: null, height: null, autosize: true });
  }
  drawScale();
}
addEventListener("beforeprint", () => {
  layOut(true);
  closed = [...closed, ...sections.filter((section) => !section.open)];
  closed.forEach((section) => (section.open = true));
  sections.forEach(draw);
});
addEventListener("afterprint", () => {
  for (const section of closed.splice(0)) {
    section.open = false;
    section.querySelectorAll(".js-plotly-plot").forEach((plot) => (Plotly.purge(plot), plot.remove()));
  }
  layOut(false);
});
