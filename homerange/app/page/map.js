// The map of the fixes, or the pitch: moving it, and selecting fixes to exclude or restore.
import { extent, FAINT, INK, lengthText, Plot, roundStep } from "./canvas.js";
import { byId, counted } from "./dom.js";
import { everyPoint, joined, layersOf } from "./points.js";
import { edited } from "./state.js";

const COAST_FROM = 40_000; // metres across; the coast is true to about 1 km
const canvas = byId("map");
const plot = new Plot(canvas, paint);
let [preview, groups, layers, selected, band] = [null, [], [], [], null];
// The middle of the view and its metres to a pixel, or until it is moved, the box that it should hold.
let view = { holds: { left: 0, right: 1, bottom: 0, top: 1 } };

// `shown` are the groups in colour. The view is kept through edits, which leave the plane as it is.
export function showOnMap(next, shown) {
  const place = (of, among) =>
    JSON.stringify([
      of?.centre,
      of?.system,
      of?.taken,
      of?.pitch,
      of?.rows,
      among.map(({ id }) => id),
    ]);
  const moved = place(preview, groups) !== place(next, shown);
  [preview, groups] = [next, shown];
  const others = joined(
    preview.groups.filter((group) => !shown.includes(group)).map((group) => group.usable),
  );
  layers = [{ points: others, colour: "#e3e7ea" }, ...layersOf(preview, groups)];
  select([]);
  if (moved) fitAll();
}

function fit(box) {
  if (box) view = { holds: box };
  plot.redraw();
}

function fitAll() {
  const { pitch, x, y } = preview;
  if (pitch)
    return fit({ left: 0, right: pitch.length, bottom: -0.03 * pitch.width, top: pitch.width });
  fit(
    extent(joined(groups.map((group) => group.usable)), x, y) ?? extent(everyPoint(groups), x, y),
  );
}

function viewNow() {
  if (!view.holds) return view;
  const { left, right, bottom, top } = view.holds;
  const scale = 1.12 * Math.max((right - left) / plot.width, (top - bottom) / plot.height) || 1;
  return { x: (left + right) / 2, y: (bottom + top) / 2, scale };
}

function setBox() {
  const { x, y, scale } = viewNow();
  const [across, up] = [(plot.width * scale) / 2, (plot.height * scale) / 2];
  plot.box = { left: x - across, right: x + across, bottom: y - up, top: y + up };
}

// Shift the map by some pixels, and zoom about a pixel that stays where it is.
function move(right, down, factor = 1, column = plot.width / 2, row = plot.height / 2) {
  const now = viewNow();
  const scale = Math.min(Math.max(now.scale / factor, 1e-3), 1e5);
  const x = now.x - right * now.scale + (column - plot.width / 2) * (now.scale - scale);
  view = { x, y: now.y + down * now.scale - (row - plot.height / 2) * (now.scale - scale), scale };
  setBox();
  plot.redraw();
}

function paint(context) {
  if (!preview) return;
  setBox();
  plot.scatter(
    [...layers, { points: selected, colour: "#000000", glyph: "○" }],
    preview.x,
    preview.y,
  );
  const across = plot.box.right - plot.box.left;
  if (preview.pitch) stroke(context, preview.lines, INK);
  else if (across > COAST_FROM) stroke(context, preview.lines, "#7d98a8");
  stroke(context, preview.boundaries ?? [], INK);
  Object.assign(context, { fillStyle: FAINT, strokeStyle: INK });
  if (preview.pitch) {
    Object.assign(context, { textAlign: "center", font: "600 13px system-ui, sans-serif" });
    const words = preview.pitch.directed
      ? "Every team is turned to attack this way  →"
      : "The direction of attack is not known";
    context.fillText(words, plot.width / 2, Math.min(plot.row(0) + 18, plot.height - 6));
  } else {
    const metres = roundStep(across / 4);
    context.fillRect(10, plot.height - 12, (plot.width * metres) / across, 3);
    context.fillText(lengthText(metres), 10, plot.height - 16);
    const beyond = ({ points }) =>
      points.length - Plot.inside(points, preview.x, preview.y, plot.box).length;
    const unseen = layers
      .filter((layer) => layer.glyph)
      .reduce((sum, layer) => sum + beyond(layer), 0);
    context.textAlign = "right";
    if (unseen)
      context.fillText(
        `${counted(unseen, "excluded fix lies", "excluded fixes lie")} beyond this view`,
        plot.width - 10,
        plot.height - 10,
      );
  }
  if (band) context.strokeRect(band.column, band.row, band.width, band.height);
}

function stroke(context, lines, colour) {
  context.beginPath();
  for (const line of lines) {
    line.forEach(([x, y], at) => context[at ? "lineTo" : "moveTo"](plot.column(x), plot.row(y)));
  }
  context.strokeStyle = colour;
  context.stroke();
}

export function select(points, { zoom = false } = {}) {
  selected = points;
  const codes = new Set(
    preview.reasons.filter((reason) => reason.restorable).map((reason) => reason.code),
  );
  for (const [id, passes] of [
    ["exclude", (code) => !code],
    ["restore", (code) => codes.has(code)],
  ]) {
    const own = Array.from(points).filter((point) => passes(preview.reason[point]));
    Object.assign(byId(id), {
      disabled: !own.length,
      onclick: () => (canvas.focus(), edited({ action: id, points: own, preview: preview.id })),
    });
  }
  byId("selection").hidden = !points.length;
  if (points.length) byId("selection").scrollIntoView({ block: "nearest" });
  byId("selected").textContent =
    points.length === 1 ? describe(points[0]) : counted(points.length, "fix", "fixes");
  // With the track that they belong to, so that it can be seen why they are out.
  if (zoom)
    fit(extent(joined([points, ...groups.map((group) => group.usable)]), preview.x, preview.y));
  plot.redraw();
}

function describe(point) {
  const { id } = groups.find(({ from, to }) => point >= from && point < to);
  const time =
    Number.isFinite(preview.time?.[point]) &&
    new Date(preview.time[point]).toISOString().slice(0, 16).replace("T", " ");
  return [id, time, preview.reasons.find(({ code }) => code === preview.reason[point])?.words]
    .filter(Boolean)
    .join(", ");
}

function within({ column, row, width, height }) {
  const [left, right] = [plot.xAt(column), plot.xAt(column + width)].sort((a, b) => a - b);
  const [bottom, top] = [plot.yAt(row), plot.yAt(row + height)].sort((a, b) => a - b);
  return Plot.inside(everyPoint(groups), preview.x, preview.y, { left, right, bottom, top });
}

function nearest(column, row) {
  const near = within({ column: column - 8, row: row - 8, width: 16, height: 16 });
  const [x, y] = [plot.xAt(column), plot.yAt(row)];
  const away = (point) => Math.hypot(preview.x[point] - x, preview.y[point] - y);
  return near.length
    ? [near.reduce((best, point) => (away(point) < away(best) ? point : best))]
    : [];
}

const selecting = () => byId("tool").querySelector(":checked").value === "select" && !preview.pitch;
byId("tool").onchange = () => canvas.classList.toggle("selecting", selecting());

plot.onDrag((press) => {
  const [column, row] = [press.offsetX, press.offsetY];
  const banding = selecting() || (press.shiftKey && !preview.pitch);
  let last = { offsetX: column, offsetY: row };
  return {
    move({ offsetX, offsetY }) {
      if (banding) band = { column, row, width: offsetX - column, height: offsetY - row };
      else move(offsetX - last.offsetX, offsetY - last.offsetY);
      last = { offsetX, offsetY };
    },
    end(moved) {
      if (band) select(within(band));
      else if (!moved && !preview.pitch) select(nearest(column, row));
      band = null;
    },
  };
});

// The wheel scrolls the page, unless the map has been clicked or Ctrl is held.
canvas.addEventListener("wheel", (event) => {
  if (document.activeElement !== canvas && !event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  move(0, 0, Math.exp(-event.deltaY / (event.deltaMode ? 12 : 400)), event.offsetX, event.offsetY);
});

const KEYS = {
  ArrowLeft: [40, 0],
  ArrowRight: [-40, 0],
  ArrowUp: [0, 40],
  ArrowDown: [0, -40],
  "+": [0, 0, 1.5],
  "=": [0, 0, 1.5],
  "-": [0, 0, 1 / 1.5],
};
canvas.onkeydown = (event) => {
  if (event.key === "Escape") select([]);
  if (!KEYS[event.key] || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  move(...KEYS[event.key]);
};
byId("zoom-in").onclick = () => move(...KEYS["+"]);
byId("zoom-out").onclick = () => move(...KEYS["-"]);
byId("zoom-fit").onclick = fitAll;
byId("select-view").onclick = () =>
  select(within({ column: 0, row: 0, width: plot.width, height: plot.height }));
byId("deselect").onclick = () => (canvas.focus(), select([]));
