// Getting files from the user, and the list that says what each is for.
import { byId, make, outdated, refill } from "./dom.js";
import { Refusal, upload } from "./server.js";
import { added, changed, controls, known, rememberEdits, settingOf, state } from "./state.js";

export const POSITIONS = "positions";
const UNUSED = "unused";
const hidden = (path) => /(^|\/)(\.|~\$)/.test(path);
const withPaths = (files) =>
  [...files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));

export function pick(role = POSITIONS, picker = byId("picker")) {
  picker.dataset.role = role;
  picker.click();
}

export function listenForFiles() {
  for (const picker of [byId("picker"), byId("folder-picker")]) {
    picker.addEventListener("change", () => {
      added(withPaths(picker.files), picker.dataset.role ?? POSITIONS);
      picker.value = "";
      delete picker.dataset.role;
    });
  }
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  addEventListener("drop", async (event) => {
    document.body.classList.remove("dropping");
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    const entries = [...event.dataTransfer.items]
      .map((item) => item.webkitGetAsEntry())
      .filter(Boolean);
    const plain = withPaths(event.dataTransfer.files);
    added(entries.length ? (await Promise.all(entries.map(filesOf))).flat() : plain, POSITIONS);
  });
}

async function filesOf(entry) {
  if (entry.isFile)
    return [
      { path: entry.fullPath.slice(1), file: await new Promise((...ends) => entry.file(...ends)) },
    ];
  const [reader, found] = [entry.createReader(), []];
  for (;;) {
    const batch = await new Promise((...ends) => reader.readEntries(...ends));
    if (!batch.length) return found;
    found.push(...(await Promise.all(batch.map(filesOf))).flat());
  }
}

// Send the files, each folder as one upload, and give the uploads their place in the state.
export async function store(given, role, tell) {
  const files = awaitedAmong(given.filter(({ path }) => !hidden(path)));
  const large = files.find(({ file }) => file.size > known.form.limit.gigabytes * 1e9);
  if (large) throw new Refusal(`${large.path} is too large. ${known.form.limit.text}`);
  if (!files.length)
    throw new Refusal("There is no file in that. Choose a file, or a folder that holds some.");
  const uploads = new Map(); // by a folder's name; files stand alone, even if they share a name
  for (const [done, { path, file }] of files.entries()) {
    const name = path.split("/")[0];
    const key = name === path ? done : name;
    if (!uploads.has(key)) uploads.set(key, { name, id: crypto.randomUUID() });
    tell(files.length > 1 ? `Adding file ${done + 1} of ${files.length}…` : `Adding ${name}…`);
    // A browser can't send a file that has moved, or that another program has locked.
    await file
      .slice(0, 1)
      .arrayBuffer()
      .catch(() => {
        throw new Refusal(
          `${path} can't be read. Close it in any other program, and add it again.`,
        );
      });
    await upload(uploads.get(key).id, path, file);
  }
  if (role !== POSITIONS && !controls().find(({ name }) => name === role)?.several) release(role);
  const late = state.files.length > 0;
  const settings = controls()
    .filter(
      ({ name, previewed }) => previewed && ![undefined, state.provider].includes(settingOf(name)),
    )
    .map(({ name }) => [name, settingOf(name)]);
  for (const { name, id } of uploads.values()) {
    const awaited = state.files.find((file) => file.id === null && file.name === name);
    if (awaited) Object.assign(awaited, { id }, role === POSITIONS ? {} : { role });
    else if (!late) state.files.push({ id, name, role });
    else state.files.push({ id, name, role, late, inherited: Object.fromEntries(settings) });
  }
}

// Of a folder that holds the inputs of reopened results, only those and their parts are wanted.
function awaitedAmong(files) {
  const awaited = state.files.filter(({ id }) => id === null);
  const bare = files.map(({ path, file }) => ({ path: path.split("/").pop(), file }));
  const isAwaited = ({ path }) =>
    awaited.some(
      ({ name }) =>
        name === path || (/\.shp$/i.test(name) && stem({ name }) === stem({ name: path })),
    );
  const inFolder = (at) => files[at].path.includes("/");
  if (!bare.some((each, at) => inFolder(at) && isAwaited(each))) return files;
  return bare.filter((each, at) => !inFolder(at) || isAwaited(each));
}

export function setEdits(file) {
  state.files = [...state.files.filter(({ role }) => role !== "edits"), ...(file ? [file] : [])];
}

// The stays that were dragged take the place of earlier ones. A file of the user's stays in the list.
export function setStays(file) {
  state.files = state.files.filter(({ role, placed, was }) => role !== "stays" || placed || was);
  release("stays");
  if (file) state.files.push(file);
}

export function removeEdits() {
  rememberEdits();
  setEdits(null);
}

// Give a file to an option. One that is only passed over in a list goes back to what it was.
export function assign(file, role) {
  release(role);
  Object.assign(file, { role, was: file.role });
}

export function release(role) {
  state.files = state.files.filter((file) => file.role !== role || file.id !== null);
  for (const file of state.files)
    if (file.role === role) Object.assign(file, { role: file.was ?? UNUSED, placed: true });
}

const stem = (file) => file.name.toLowerCase().replace(/\.[^.]*$/, "");
const isCompanion = (file) => known.glance?.companions.includes(file.name);
const partsOf = (file) =>
  state.files.filter(
    (other) => isCompanion(other) && other.name.toLowerCase().startsWith(`${stem(file)}.`),
  );
export const mainFiles = () => state.files.filter((file) => !isCompanion(file));

export function drawFiles() {
  const roles = [
    [POSITIONS, "Positions"],
    ...controls()
      .filter((c) => c.takesFile)
      .map((c) => [c.name, c.label]),
  ];
  if (!outdated(byId("files"), [state.files, roles, known.glance?.companions])) return;
  const parts = new Set(mainFiles().flatMap(partsOf));
  const shown = state.files.filter((file) => !parts.has(file));
  refill(
    byId("files"),
    shown.map((file, at) => row(file, at, roles)),
  );
}

function row(file, at, roles) {
  const parts = isCompanion(file) ? [] : partsOf(file);
  const role = make("select", { id: `role-${at}`, ariaLabel: `What ${file.name} is` });
  role.append(...[...roles, [UNUSED, "Not used"]].map(([value, text]) => new Option(text, value)));
  role.value =
    roles.some(([value]) => value === file.role) && !isCompanion(file) ? file.role : UNUSED;
  role.disabled = Boolean(isCompanion(file));
  role.onchange = () => {
    Object.assign(file, { role: role.value, was: undefined, placed: true });
    changed();
  };
  const remove = make("button", { className: "link", ariaLabel: `Remove ${file.name}` }, "×");
  remove.onclick = () => {
    if (file.role === "edits") rememberEdits();
    state.files = state.files.filter((other) => other !== file && !parts.includes(other));
    byId("add").focus();
    changed();
  };
  const beside = parts.map((part) => part.name.slice(stem(file).length)).join(" ");
  const other = file.differs && "not the file that the reopened results were made from";
  const remark = file.id === null ? "still to be added" : other || (beside && `with ${beside}`);
  return make("li", {}, make("span", {}, file.name, make("small", {}, remark)), role, remove);
}
