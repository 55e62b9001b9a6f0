// One animal's stays: bands on its chart whose edges can be dragged, and a row of fields for each.
import { byId, make, refill } from "./dom.js";
import { edited } from "./state.js";

const STOPOVER = "#9aa4ab";
const MOST_ROWS = 50;
let [group, colours, stays] = [null, [], []];

const text = (time) => new Date(time).toISOString().slice(0, 19);
const nameOf = ({ stay, kind }) => `${kind === "range" ? "Stay" : "Stopover"} ${stay}`;
const save = (own) =>
  edited({
    id: group.id,
    stays: own && own.map((each) => ({ ...each, start: text(each.start), end: text(each.end) })),
  });

export const isEditingStays = () => byId("chart-tool").querySelector(":checked").value === "stays";

export function showStays(preview, animal) {
  [group, colours] = [animal, preview.colours];
  stays = animal.stays.map((each) => ({ ...each }));
  const source = animal.ownStays ? "These stays are your own." : "These were found from the track.";
  const whole = animal.trips ? "It makes trips from a central place." : "It has one range.";
  byId("stays-source").textContent = stays.length ? source : whole;
  byId("find-stays").disabled = !animal.ownStays;
  refill(byId("stay-rows"), stays.slice(0, MOST_ROWS).map(row));
}

function row(stay, at) {
  const name = `visit ${at + 1}`;
  const number = make("input", { type: "number", min: 1, value: stay.stay, required: true });
  Object.assign(number, { id: `stay-${at}`, ariaLabel: `Place of ${name}` });
  number.onchange = () => number.validity.valid && ((stay.stay = +number.value), save(stays));
  const kind = make("select", { id: `kind-${at}`, ariaLabel: `Kind of ${name}` });
  kind.append(new Option("Range", "range"), new Option("Stopover", "stopover"));
  kind.value = stay.kind;
  kind.onchange = () => ((stay.kind = kind.value), save(stays));
  const remove = make("button", { className: "link", ariaLabel: `Remove ${name}` }, "×");
  remove.onclick = () => save(stays.filter((other) => other !== stay));
  const dates = ["start", "end"].map((edge) => dateField(stay, edge, at));
  return make("li", { className: "tools" }, "Place", number, kind, dates[0], "to", dates[1], remove);
}

// A date is taken once it is finished, since a half-typed year is a date too.
function dateField(stay, edge, at) {
  const field = make("input", { type: "datetime-local", step: 1, value: text(stay[edge]) });
  Object.assign(field, { id: `${edge}-${at}`, ariaLabel: `The ${edge} of visit ${at + 1}` });
  field.onblur = () => {
    const time = Date.parse(`${field.value}Z`);
    if (Number.isNaN(time)) field.value = text(stay[edge]);
    else if (time !== stay[edge]) (moveEdge(stay, edge, time), save(stays));
  };
  field.onkeydown = (event) => event.key === "Enter" && field.blur();
  return field;
}

// An edge stops at the stay's other edge, and at its neighbour.
function moveEdge(stay, edge, time) {
  const at = stays.indexOf(stay);
  const [earliest, latest] =
    edge === "start"
      ? [(stays[at - 1]?.end ?? -Infinity) + 1000, stay.end]
      : [stay.start, (stays[at + 1]?.start ?? Infinity) - 1000];
  stay[edge] = Math.min(Math.max(time, earliest), latest);
}

export function paintStays(context, plot) {
  const height = isEditingStays() ? plot.row(0) : 5;
  for (const stay of stays) {
    const colour = stay.kind === "range" ? colours[(stay.stay - 1) % colours.length] : STOPOVER;
    const [left, right] = [plot.column(stay.start), plot.column(stay.end)];
    Object.assign(context, { fillStyle: `${colour}30`, strokeStyle: colour, lineWidth: 1 });
    context.fillRect(left, 0, right - left, height);
    context.strokeRect(left, -1, right - left, height + 1);
    Object.assign(context, { fillStyle: "#1c2730", textAlign: "left" });
    if (isEditingStays() && context.measureText(nameOf(stay)).width + 8 < right - left)
      context.fillText(nameOf(stay), left + 4, 12);
  }
}

// Dragging near an edge moves it. Dragging between the stays makes a new one.
export function dragStay(press, plot) {
  const time = plot.xAt(press.offsetX);
  const pixels = ([stay, edge]) => Math.abs(plot.column(stay[edge]) - press.offsetX);
  const inside = stays.find(({ start, end }) => start <= time && time <= end);
  const edges = (inside ? [inside] : stays).flatMap((stay) => [
    [stay, "start"],
    [stay, "end"],
  ]);
  const nearest = edges.sort((a, b) => pixels(a) - pixels(b))[0];
  if (inside || (nearest && pixels(nearest) < 7))
    return {
      move: ({ offsetX }) => moveEdge(...nearest, plot.xAt(offsetX)),
      end: (moved) => moved && save(stays),
    };
  const number = Math.max(0, ...stays.map(({ stay }) => stay)) + 1;
  const made = { stay: number, kind: "range", start: time, end: time };
  return {
    move({ offsetX }) {
      if (!stays.includes(made)) stays = [...stays, made].sort((a, b) => a.start - b.start);
      Object.assign(made, { start: time, end: time });
      moveEdge(made, offsetX < press.offsetX ? "start" : "end", plot.xAt(offsetX));
    },
    end: (moved) => moved && save(stays),
  };
}

byId("one-range").onclick = () => save([]);
byId("find-stays").onclick = () => save(null);
