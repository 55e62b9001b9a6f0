// What the user has chosen lives in the page's address: a reload keeps it, and each tab has its own.
const fresh = () => ({
  files: [], // each with an id (null until it is added), a name and a role, guessed unless `placed`
  kind: "animals",
  guessing: true, // until the user or a file shows whether they are animals or players
  provider: null, // as it was guessed, which is no choice of the user's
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
// A request that was just refused comes first, until the user does something else. Then comes the
// page's own question about what was carried over, as it may be the cause of the server's.
export const openQuestion = () => known.refused ?? known.carried ?? known.question;

// Each change of view is a step in the browser's history, so that Back returns from the results.
export function save() {
  const [hash, { view }] = [`#${encodeURIComponent(JSON.stringify(state))}`, state];
  if (history.state && history.state.view !== view) history.pushState({ view }, "", hash);
  // Browsers limit how often the address may be set.
  else if (!history.state || hash !== location.hash) history.replaceState({ view }, "", hash);
}

export const command = () => (state.kind === "players" ? "heatmap" : state.analysis);
export const values = () => state.values[state.kind];
export const controls = () => known.form.commands[command()].controls;

export const editsFile = () => state.files.find(({ role }) => role === "edits");
// An option's value, or the name of its file.
export const settingOf = (name) =>
  state.files.find(({ role }) => role === name)?.name ?? values()[name];

const MOST_UNDONE = 30;
export function rememberEdits() {
  state.earlierEdits = [...state.earlierEdits, editsFile() ?? null].slice(-MOST_UNDONE);
}

// All that the server needs for a piece of work, with the values of the controls that pass `wanted`.
export function request(wanted = () => true) {
  const given = controls().filter((control) => control.name in values() && wanted(control));
  return {
    command: command(),
    files: state.files.map(({ id, name, role, sha256 }) => ({ id, name, role, sha256 })),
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
