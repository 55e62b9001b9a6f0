// The order of things: files are added, looked at and previewed after each change, and then run.
import { carriedOver } from "./carried.js";
import { byId, number, outdated } from "./dom.js";
import { drawFiles, listenForFiles, pick, POSITIONS, setEdits, setStays, store } from "./files.js";
import { drawForm, isFinished, turnToQuestion } from "./form.js";
import { loadPoints } from "./points.js";
import { drawPreview } from "./preview.js";
import { drawResults, fingerprint } from "./results.js";
import { cancel, forget, json, outcome, Refusal, start } from "./server.js";
import {
  changed,
  controls,
  editsFile,
  events,
  known,
  openQuestion,
  rememberEdits,
  request,
  save,
  state,
} from "./state.js";

const STAGES = {
  reading: "Reading",
  estimating: "Estimating",
  analysing: "Analysing",
  writing: "Saving",
  drawing: "Drawing",
};
const done = { glance: null, preview: null }; // the requests that `known` answers
const superseded = [];
let [queue, waiting, unsaved, looking, message] = [Promise.resolve(), 0, 0, null, ""];
// A duplicated tab follows the run of the tab that it came from, and must not take it away.
let ownsRun = performance.getEntriesByType("navigation")[0]?.type === "reload";

function draw() {
  save();
  const started = state.files.length > 0;
  const leavingStart = started && !byId("start").hidden;
  byId("start").hidden = started;
  byId("work").hidden = !started;
  if (leavingStart) byId("title").focus();
  byId("start-status").textContent = started ? "" : message || openQuestion()?.text || "";
  if (!started) return;
  for (const radio of byId("kind").elements) radio.checked = radio.value === state.kind;
  drawFiles();
  drawForm();
  drawPreview(waiting > 0);
  drawResults();
  const hadKeyboard = ["run", "cancel"].includes(document.activeElement.id);
  byId("running").hidden = !state.running;
  Object.assign(byId("run"), {
    hidden: Boolean(state.running),
    textContent: known.results ? "Run again" : "Run",
  });
  if (hadKeyboard) byId(state.running ? "cancel" : "run").focus();
  byId("status").textContent = message || (waiting ? "Reading…" : "");
}

function tell(text) {
  message = text;
  draw();
}

function failed(error) {
  if (error instanceof Refusal)
    known.refused = { title: "Can you try that another way?", text: error.message };
  else {
    console.error(error);
    byId("trouble").textContent =
      "The app does not answer. If it was stopped, start it again with homerange app, and use its new address.";
    byId("trouble").hidden = false;
  }
}

// Steps take turns, so that each works from what the one before it left.
function inTurn(step) {
  waiting++;
  queue = queue
    .then(step)
    .catch(failed)
    .finally(() => {
      // An edit that waits its turn names its fixes by the preview that they were picked in.
      if (!--waiting) superseded.splice(0).forEach(forget);
      draw();
    });
  draw();
  return queue;
}

// A task's answer and its id. If it ends in a question, that is put to the user and there is none.
async function work(name, asked) {
  const id = (looking = await start(name, asked));
  const { answer, question } = await outcome(id);
  looking = null;
  if (question) known.question = question;
  if (name !== "preview" || !answer) forget(id);
  return answer && { ...answer, task: id };
}

async function look() {
  await read();
  known.carried = carriedOver();
}

// Bring the first rows and the preview up to date with the choices.
async function read() {
  if (!state.files.length) return;
  if (!(await glance())) return setPreview(null);
  const asked = request((control) => control.previewed);
  const previewed = new Set([
    POSITIONS,
    ...controls()
      .filter((control) => control.previewed)
      .map(({ name }) => name),
  ]);
  const key = JSON.stringify([
    state.kind,
    asked.values,
    asked.files.filter((file) => previewed.has(file.role)),
  ]);
  if (key === done.preview) return;
  known.question = null;
  const answer = await work("preview", asked);
  setPreview(answer && (await loadPoints(answer.task, answer)));
  done.preview = key;
}

async function glance() {
  const asked = request((control) => ["layer", "encoding"].includes(control.name));
  const key = JSON.stringify([
    state.kind,
    asked.values,
    asked.files.filter((file) => !["edits", "stays"].includes(file.role)),
  ]);
  if (key === done.glance) return Boolean(known.glance);
  known.question = done.preview = null;
  const answer = await work("glance", asked);
  if (answer?.results) return (await reopen(asked)) && glance();
  if (answer?.folder) {
    state.files = state.files.flatMap((file) =>
      file.name === answer.folder ? answer.files.map((own) => ({ ...file, ...own })) : file,
    );
    return glance();
  }
  [known.glance, done.glance] = [answer, key];
  if (!answer) return false;
  for (const file of state.files) {
    if (!file.placed && Object.hasOwn(answer.roles, file.name)) file.role = answer.roles[file.name];
    if (answer.differing.includes(file.name)) Object.assign(file, { sha256: null, differs: true });
  }
  // Once the files that the guess was made from have all gone, it is made again.
  const positions = state.files.filter(({ role }) => role === POSITIONS);
  if (positions.every(({ late }) => late)) {
    for (const file of positions) delete file.late;
    state.guessing = true;
  }
  if (!state.guessing) return glance();
  Object.assign(state, {
    kind: answer.players ? "players" : "animals",
    guessing: !answer.players && !answer.placed,
  });
  const { players } = state.values;
  if (players.provider === state.provider) delete players.provider;
  if (answer.provider) players.provider ??= answer.provider;
  state.provider = answer.provider;
  return glance();
}

function setPreview(preview) {
  if (known.preview) superseded.push(known.preview.id);
  known.preview = preview;
  known.offered = preview?.offered ?? known.offered;
  if (!preview) done.preview = null;
}

async function reopen(asked) {
  const id = await start("reopen", asked);
  const { answer, question } = await outcome(id);
  known.question = question;
  if (!answer) return false;
  const { command, values, files } = answer.state;
  const others = answer.source ? state.files.filter((file) => file.name !== answer.source) : [];
  const dropped = (file) => others.find((other) => other.name === file.name);
  const needed = files.map((file) => ({ ...file, id: file.id ?? dropped(file)?.id ?? null }));
  const rest = others.filter((other) => !files.some((file) => file.name === other.name));
  state.kind = command === "heatmap" ? "players" : "animals";
  state.analysis = command === "heatmap" ? "estimate" : command;
  state.values[state.kind] = values;
  state.files = [...needed, ...rest.map((file) => ({ ...file, role: "unused" }))];
  Object.assign(state, { result: { id, made: fingerprint() }, view: "results", guessing: false });
  known.results = answer;
  return true;
}

async function edit(change) {
  const answer = await work("edit", { ...request((control) => control.previewed), change });
  // The ticks and the window must not go on showing an edit that was not made.
  if (!answer) return outdated(byId("preview"), null);
  if ("stays" in change) return setStays(answer.file);
  rememberEdits();
  setEdits(answer.file && { ...answer.file, readAs: editsFile()?.readAs });
}

async function run() {
  if (state.running || !isFinished()) return;
  known.refused = null;
  await inTurn(look);
  if (state.running) return;
  if (!known.preview || known.carried) return openQuestion() && turnToQuestion();
  if (known.preview.groups.every(({ wanted }) => wanted === false))
    return tell("Tick at least one animal.");
  known.question = null;
  state.running = { made: fingerprint() };
  ownsRun = true;
  state.running.id = await start("run", request());
  await follow();
}

async function follow() {
  byId("progress").removeAttribute("value");
  tell("Starting…");
  const { answer, question } = await outcome(state.running.id, (progress) => {
    if (!progress) return;
    const { stage, done: finished, total } = progress;
    if (total > 1) byId("progress").value = finished / total;
    else byId("progress").removeAttribute("value");
    byId("status").textContent =
      message = `${STAGES[stage]}${total > 1 ? `: ${number(finished)} of ${number(total)}` : "…"}`;
  });
  if (answer) Object.assign(state, { result: state.running, view: "results" });
  known.results = answer ?? known.results;
  known.question = question && { ...question, ofRun: true };
  state.running = null;
  tell(answer ? "Done." : question ? "" : "Cancelled.");
  if (question) turnToQuestion();
}

for (const name of ["changed", "edited", "added"])
  events.addEventListener(name, () => (known.refused = null));
events.addEventListener("changed", () => {
  if (!state.running) message = "";
  if (known.question?.ofRun) known.question = null;
  if (!state.files.length) return startAgain();
  inTurn(look);
});
events.addEventListener("edited", ({ detail }) => {
  unsaved++;
  inTurn(() => edit(detail).finally(() => unsaved--));
  // Edits that follow each other closely are all made before the file is read again.
  const alone = () => waiting === 1;
  inTurn(() => alone() && look());
});
events.addEventListener("added", ({ detail }) =>
  inTurn(async () => {
    try {
      unsaved++;
      await store(detail.files, detail.role, tell);
    } finally {
      unsaved--;
      message = "";
    }
    if (detail.role === POSITIONS && !state.running) state.view = "read";
    draw();
    await look();
  }),
);

function startAgain() {
  for (const id of [looking, ownsRun && state.running?.id]) if (id) forget(id);
  // A new page, so that the browser's Back button returns to this one.
  location.assign(location.pathname);
}

byId("again").onclick = startAgain;
byId("choose").onclick = byId("add").onclick = byId("reopen-zip").onclick = () => pick();
byId("reopen").onclick = () => pick(POSITIONS, byId("folder-picker"));
byId("run").onclick = () => run().catch((error) => ((state.running = null), failed(error), draw()));
byId("cancel").onclick = () => state.running?.id && cancel(state.running.id);
// A link can't tell the page that its download failed.
byId("downloads").onclick = () => void json("form").catch((error) => (failed(error), draw()));
byId("undo").onclick = () =>
  inTurn(() => {
    if (state.earlierEdits.length) setEdits(state.earlierEdits.pop());
    if (!state.earlierEdits.length) byId("map").focus();
    return look();
  });
byId("kind").onchange = ({ target }) => {
  Object.assign(state, { kind: target.value, guessing: false, focus: null });
  for (const file of state.files) delete file.late;
  changed();
};
for (const button of document.querySelectorAll("[data-view]")) {
  button.onclick = () => ((state.view = button.dataset.view), draw());
}
for (const button of document.querySelectorAll("[data-sample]")) {
  button.onclick = () =>
    inTurn(async () => {
      if (state.files.length) return;
      known.refused = null;
      tell("Simulating…");
      const file = await work("sample", { name: button.dataset.sample });
      state.files = file ? [file] : [];
      tell("");
      await look();
    });
}
// A file that is being added, or an edit that is being made, is not in the address yet.
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
addEventListener("pagehide", () => known.preview && forget(known.preview.id));
addEventListener("pageshow", (event) => event.persisted && location.reload());
// Back and Forward change the view, and keep the choices. An address that is pasted has its own.
addEventListener("popstate", (event) => {
  if (!event.state) return location.reload();
  state.view = event.state.view;
  if (known.form) draw();
});

try {
  known.form = await json("form");
  byId("limit").textContent = known.form.limit.gigabytes;
  listenForFiles();
  if (state.result) known.results = (await outcome(state.result.id)).answer;
  inTurn(look);
  if (state.running?.id) await follow();
} catch (error) {
  failed(error);
} finally {
  state.running = null;
  if (known.form) draw();
}
