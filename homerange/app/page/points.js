// The previewed points, sorted into what is drawn. Each group's are one run, in order of time.
import { GREY } from "./canvas.js";
import { column } from "./server.js";

const GLYPHS = [
  ["×", "#b3261e"],
  ["△", "#1b2a34"],
  ["+", "#7a1fa2"],
  ["◇", "#8a5a00"],
  ["□", "#b3261e"],
  ["▽", "#00695c"],
];
// Whole stretches of time that the user or a deployment has left out.
const STRETCHES = ["trimmed", "animal_left_out", "before_start", "after_end", "not_deployed"];
const WORDS = {
  spike: "spikes",
  marked_bad: "marked as bad in the file",
  argos_z: "Argos class Z",
  max_dop: "DOP too high",
  max_speed: "too fast",
  repeat: "repeats",
  carried: "in an office or a car",
  still_at_end: "lying still at the end",
  far_from_track: "far from the track",
  by_hand: "excluded by you",
  animal_left_out: "of unticked animals",
  outside_boundary: "beyond the boundary or barrier",
  zero_position: "at 0,0",
};

export async function loadPoints(id, preview) {
  const wanted = { x: Float32Array, y: Float32Array };
  if (!preview.pitch) wanted.reason = Uint8Array;
  if (preview.timed) Object.assign(wanted, { time: Float64Array, distance: Float32Array });
  const loaded = await Promise.all(
    Object.entries(wanted).map(async ([name, Type]) => [name, await column(id, name, Type)]),
  );
  const columns = Object.fromEntries(loaded);
  columns.reason ??= new Uint8Array(columns.x.length);
  const marked = preview.reasons
    .filter(({ name }) => !STRETCHES.includes(name))
    .sort((a, b) => a.name.localeCompare(b.name));
  for (const reason of preview.reasons) {
    const [glyph, colour] = marked.includes(reason)
      ? GLYPHS[marked.indexOf(reason) % GLYPHS.length]
      : [null, GREY];
    Object.assign(reason, {
      glyph,
      colour,
      words: WORDS[reason.name] ?? reason.name.replaceAll("_", " "),
    });
  }
  const teams = [...new Set(preview.groups.map((group) => group.team))];
  preview.groups.forEach((group, at) => {
    group.colour =
      preview.colours[(teams.length > 1 ? teams.indexOf(group.team) : at) % preview.colours.length];
    group.byReason = byReason(columns.reason, group);
    group.usable = group.byReason.get(0) ?? new Uint32Array();
  });
  return { ...preview, id, ...columns };
}

function byReason(codes, { from, to }) {
  const counts = new Uint32Array(256);
  for (let point = from; point < to; point++) counts[codes[point]]++;
  const lists = Array.from(counts, (count) => (count ? new Uint32Array(count) : null));
  for (let point = to - 1; point >= from; point--)
    lists[codes[point]][--counts[codes[point]]] = point;
  return new Map([...lists.entries()].filter(([, list]) => list));
}

export function joined(lists) {
  const whole = new Uint32Array(lists.reduce((sum, list) => sum + list.length, 0));
  lists.reduce((start, list) => (whole.set(list, start), start + list.length), 0);
  return whole;
}

export const withCode = (groups, code) =>
  joined(groups.map((group) => group.byReason.get(code) ?? []));
export const everyPoint = (groups) =>
  joined(groups.flatMap((group) => [...group.byReason.values()]));

// From the bottom up: stretches that are left out, the usable points, and then the marked ones.
export function layersOf(preview, groups) {
  const excluded = preview.reasons.map((reason) => ({
    ...reason,
    points: withCode(groups, reason.code),
  }));
  return [
    ...excluded.filter((layer) => !layer.glyph),
    ...groups.map((group) => ({ points: group.usable, colour: group.colour })),
    ...excluded.filter((layer) => layer.glyph),
  ];
}
