// Choices and edits are about one file, read one way. When that changes, the user is asked whether
// they still hold: they would otherwise be applied, unseen, to fixes that they were not made for.
import { POSITIONS, release, removeEdits } from "./files.js";
import { controls, editsFile, known, settingOf, state, values } from "./state.js";

const OF_NAMES = ["id", "layer", "deployments"];
const OF_TIMES = ["time", "time_format", "timezone"];

const labelled = (names) =>
  new Intl.ListFormat("en-GB").format(
    controls()
      .filter(({ name }) => names.includes(name))
      .map(({ label }) => `“${label}”`),
  );

// A question with its own `answers`, or null.
export const carriedOver = () => fromAnotherFile() ?? fromAnotherReading();

function fromAnotherFile() {
  const files = state.files.filter(
    ({ name, role }) => role === POSITIONS && !known.glance?.companions.includes(name),
  );
  for (const { inherited = {} } of files) {
    for (const name in inherited) if (inherited[name] !== settingOf(name)) delete inherited[name];
  }
  const names = Object.keys(files[0]?.inherited ?? {}).filter((name) =>
    files.every(({ inherited = {} }) => name in inherited),
  );
  if (!names.length) return null;
  function clear() {
    for (const name of names) {
      delete values()[name];
      if (name === "edits") removeEdits();
      else release(name);
    }
    state.earlierEdits = [];
  }
  return {
    title: "Do the earlier choices still hold?",
    text: `Before ${files[0].name} was added, you set ${labelled(names)}.`,
    answers: {
      "Start afresh": clear,
      "Keep them": () => files.forEach((file) => delete file.inherited),
    },
  };
}

// Edits to single fixes hold their positions, and the server checks those.
function fromAnotherReading() {
  const [edits, groups] = [editsFile(), known.preview?.groups];
  if (!edits || !groups) return null;
  const trimmed = groups.some(({ window }) => window);
  const named = trimmed || groups.some(({ wanted }) => wanted === false);
  const now = Object.fromEntries([...OF_NAMES, ...OF_TIMES].map((name) => [name, settingOf(name)]));
  const names = [...(named ? OF_NAMES : []), ...(trimmed ? OF_TIMES : [])].filter(
    (name) => edits.readAs && edits.readAs[name] !== now[name],
  );
  const keep = () => (edits.readAs = now);
  if (!names.length) return (keep(), null);
  return {
    title: "Do the edits still hold?",
    text:
      `You changed ${labelled(names)} after making them. They name the same animals and the ` +
      "same times in UTC, which may now be other fixes. Check each animal that you edited.",
    answers: { "Remove the edits": removeEdits, "Keep them": keep },
  };
}
