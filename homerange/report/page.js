// Wires the page's switches and sections to Plotly. `overview` and `figures` come from the page.
const buttons = [["zoomIn2d", "zoomOut2d", "autoScale2d", "toImage"]];
const settings = { responsive: true, displaylogo: false, modeBarButtons: buttons };
const switches = document.getElementById("switches");
const map = document.getElementById("map");
const shown = () => overview.data.map((trace) => trace.meta.every((name) => switches.elements[name].checked));

shown().forEach((visible, index) => (overview.data[index].visible = visible));
Plotly.newPlot(map, overview.data, overview.layout, { ...settings, scrollZoom: true });

switches.addEventListener("change", (event) => {
  if (event.target.id === "all") {
    switches.querySelectorAll("[name^=group-]").forEach((box) => (box.checked = event.target.checked));
  }
  Plotly.restyle(map, { visible: shown() });
});

// A section's figures are drawn when it is first opened, so that a large study loads at once.
document.querySelectorAll("details").forEach((section, index) => {
  const holder = section.querySelector(".figures");
  const draw = () => {
    if (!section.open || holder.children.length) return;
    const boxes = figures[index].map(() => holder.appendChild(document.createElement("div")));
    figures[index].forEach(({ data, layout }, place) => {
      const markings = overview.data.filter((trace) => !trace.meta.length).map((trace) => ({ ...trace }));
      Plotly.newPlot(boxes[place], [...data, ...markings], layout, { ...settings, displayModeBar: false });
    });
  };
  section.addEventListener("toggle", draw);
  document.querySelector(`a[href="#${section.id}"]`).addEventListener("click", () => (section.open = true));
  draw();
});
