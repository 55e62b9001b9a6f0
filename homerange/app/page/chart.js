// One animal's distance from its first fix, on which a time window or its stays are dragged.
import { extent, FAINT, lengthText, Plot, roundStep } from "./canvas.js";
import { byId } from "./dom.js";
import { everyPoint, joined, layersOf } from "./points.js";
import { edited } from "./state.js";
import { dragStay, isEditingStays, paintStays, showStays } from "./stays.js";

const MARGINS = { left: 62, right: 14, top: 8, bottom: 20 };
const [HOUR, DAY] = [3_600_000, 86_400_000];
const STEPS = [1 / 60, 1 / 12, 0.25, 1, 3, 6, 12, 24, 48, 168, 336].map((hours) => hours * HOUR);
const plot = new Plot(byId("chart"), paint);
const fields = [byId("from"), byId("to")];
let [preview, group, layers, whole, kept] = [null, null, [], null, [null, null]];

const text = (time) => (time === null ? null : new Date(time).toISOString().slice(0, 19));
const parsed = (typed) => (typed ? Date.parse(`${typed}Z`) : null);

export function showChart(next, animal) {
  [preview, group] = [next, animal];
  const all = preview.timed && group && extent(everyPoint([group]), preview.time, preview.distance);
  byId("trim").hidden = !all;
  if (!all) return;
  layers = layersOf(preview, [group]);
  // Its time runs over what was cut from the ends too. Its height fits what is used.
  const ends = layers.filter(
    ({ name }) => !name || ["trimmed", "carried", "still_at_end"].includes(name),
  );
  const during =
    extent(joined(ends.map((layer) => layer.points)), preview.time, preview.distance) ?? all;
  const top = (extent(group.usable, preview.time, preview.distance) ?? all).top;
  whole = { left: during.left, right: Math.max(during.right, during.left + 1000), top: top || 1 };
  kept = (group.window ?? [null, null]).map(parsed);
  showStays(preview, group);
  showTool();
  byId("untrim").disabled = !group.window;
  fields.forEach((field, at) => {
    const typing = field === document.activeElement && parsed(field.value) !== parsed(field.shown);
    field.shown = text(kept[at] ?? [whole.left, whole.right][at]);
    if (!typing && parsed(field.value) !== parsed(field.shown)) field.value = field.shown;
  });
}

function showTool() {
  byId("trim-title").textContent = `${isEditingStays() ? "Stays of" : "Trim"} ${group.id}`;
  for (const part of byId("trim").querySelectorAll("[data-tool]"))
    part.hidden = (part.dataset.tool === "stays") !== isEditingStays();
  plot.redraw();
}

function paint(context) {
  if (!whole) return;
  const across = (whole.right - whole.left) / (plot.width - MARGINS.left - MARGINS.right);
  const up = whole.top / (plot.height - MARGINS.top - MARGINS.bottom);
  plot.box = {
    left: whole.left - MARGINS.left * across,
    right: whole.right + MARGINS.right * across,
    bottom: -MARGINS.bottom * up,
    top: whole.top + MARGINS.top * up,
  };
  const step = roundStep(whole.top / 2);
  for (let line = 0; line * step <= whole.top; line++) {
    context.fillStyle = "#e2e6ea";
    context.fillRect(
      MARGINS.left,
      plot.row(line * step),
      plot.width - MARGINS.left - MARGINS.right,
      1,
    );
    Object.assign(context, { fillStyle: FAINT, textAlign: "right" });
    context.fillText(lengthText(line * step), MARGINS.left - 6, plot.row(line * step) + 4);
  }
  context.textAlign = "center";
  for (const [time, words] of dates(plot.width / 110))
    context.fillText(words, Math.min(plot.column(time), plot.width - 36), plot.height - 5);
  paintStays(context, plot);
  plot.scatter(layers, preview.time, preview.distance);
  const [start, end] = columns();
  Object.assign(context, { fillStyle: "#0072b214", strokeStyle: "#005a8e", lineWidth: 2 });
  if (kept.some((time) => time !== null)) {
    context.fillRect(start, 0, end - start, plot.row(0));
    context.strokeRect(start, -2, end - start, plot.row(0) + 2);
  }
}

const columns = () => [plot.column(kept[0] ?? whole.left), plot.column(kept[1] ?? whole.right)];

// About `most` round times, each with its label.
function dates(most) {
  const least = (whole.right - whole.left) / most;
  const step = STEPS.find((each) => each >= least);
  const months =
    [1, 2, 3, 6].find((each) => each * 30 * DAY >= least) ?? 12 * Math.ceil(least / (365 * DAY));
  const year = new Date(whole.left).getUTCFullYear();
  const nth = (n) =>
    step ? (Math.ceil(whole.left / step) + n) * step : Date.UTC(year, n * months);
  const date = { day: "numeric", month: "short" };
  const form = !step
    ? { month: "short", year: "numeric" }
    : step < DAY
      ? { ...date, hour: "2-digit", minute: "2-digit" }
      : { ...date, year: "numeric" };
  const times = Array.from({ length: most + 14 }, (_, n) => nth(n)).filter(
    (time) => time >= whole.left && time <= whole.right,
  );
  return times.map((time) => [
    time,
    new Date(time).toLocaleString("en-GB", { ...form, timeZone: "UTC" }),
  ]);
}

const keep = (ends) => edited({ id: group.id, window: ends.map(text) });

plot.onDrag((press) => {
  if (isEditingStays()) return dragStay(press, plot);
  // Dragging an edge of the window moves that edge. Dragging elsewhere makes a new window.
  const edge = columns().findIndex(
    (column, at) => kept[at] !== null && Math.abs(column - press.offsetX) < 7,
  );
  const anchor =
    edge < 0 ? plot.xAt(press.offsetX) : (kept[1 - edge] ?? [whole.right, whole.left][edge]);
  return {
    move({ offsetX }) {
      const [start, end] = [anchor, plot.xAt(offsetX)].sort((a, b) => a - b);
      kept = [start <= whole.left ? null : start, end >= whole.right ? null : end];
    },
    end: (moved) => moved && keep(kept),
  };
});

// A date is taken once it is finished, since a half-typed year is a date too.
fields.forEach((field, at) => {
  field.onblur = () => {
    if (!field.value || !field.validity.valid) field.value = field.shown;
    if (parsed(field.value) === parsed(field.shown)) return;
    field.shown = field.value;
    kept[at] = parsed(field.value);
    const backwards = kept.every((time) => time !== null) && kept[0] > kept[1];
    keep(backwards ? kept.reverse() : kept);
  };
  field.onkeydown = (event) => {
    if (event.key === "Enter") field.onblur();
  };
});
byId("chart-tool").onchange = showTool;
byId("untrim").onclick = () => keep([null, null]);
