// What the user has chosen lives in the page's address: a reload keeps it, and each tab has its own.
const fresh = () => ({
  files: [], // each with an id, a name and a role; the id is null for one that is still to be added
  kind: "animals",
  guessing: true, // until the user or a file shows whether they are animals or players
  analysis: "estimate",
  values: { animals: {}, players: {} },
  earlierEdits: [],
  focus: null,
  running: null,
  result: null,
  view: "read",
});

function stored() {
  try {
    return { ...fresh(), ...JSON.parse(decodeURIComponent(location.hash.slice(1))) };
  } catch {
    return fresh();
  }
}

export const state = stored();

// What the server has said. It is asked again after a reload.
export const known = { form: null, glance: null, preview: null, results: null, question: null };

export const save = () =>
  history.replaceState(null, "", `#${encodeURIComponent(JSON.stringify(state))}`);
export const command = () => (state.kind === "players" ? "heatmap" : state.analysis);
export const values = () => state.values[state.kind];
export const controls = () => known.form.commands[command()].controls;

const MOST_UNDONE = 30;
export function rememberEdits() {
  const edits = state.files.find(({ role }) => role === "edits") ?? null;
  state.earlierEdits = [...state.earlierEdits, edits].slice(-MOST_UNDONE);
}

// All that the server needs for a piece of work, with the values of the controls that pass `wanted`.
export function request(wanted = () => true) {
  const given = controls().filter((control) => control.name in values() && wanted(control));
  return {
    command: command(),
    files: state.files.map(({ id, name, role }) => ({ id, name, role })),
    values: Object.fromEntries(given.map(({ name }) => [name, values()[name]])),
  };
}

// The parts of the page change the state and call `changed`. main.js does the rest.
export const events = new EventTarget();
export const changed = () => events.dispatchEvent(new Event("changed"));
export const edited = (change) =>
  events.dispatchEvent(new CustomEvent("edited", { detail: change }));
export const added = (files, role) =>
  events.dispatchEvent(new CustomEvent("added", { detail: { files, role } }));
