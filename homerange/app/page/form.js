// The controls in their places, and a refusal beside the one that answers it.
import { CONTROLS } from "./controls.js";
import { byId, make, outdated, refill } from "./dom.js";
import { mainFiles, removeEdits } from "./files.js";
import {
  changed,
  command,
  controls,
  known,
  openQuestion,
  settingOf,
  state,
  values,
} from "./state.js";

let parts = new Map();
const isSet = (name) => settingOf(name) !== undefined;

function part(control) {
  const { elements, update } = CONTROLS[control.kind](control);
  const help = make("p", { className: "help", id: `help-${control.name}` }, control.help);
  const box = make("div", { className: "control" }, ...elements, help);
  box.dataset.name = control.name;
  box.querySelector(`#option-${control.name}`).setAttribute("aria-describedby", help.id);
  parts.set(control.name, { box, update });
  return box;
}

function analysisList() {
  const list = make("select", { id: "analysis" });
  list.append(
    ...Object.entries(known.form.analyses).map(([value, text]) => new Option(text, value)),
  );
  list.value = state.analysis;
  list.onchange = () => {
    state.analysis = list.value;
    changed();
  };
  return make(
    "div",
    { className: "control" },
    make("label", { htmlFor: "analysis" }, "Analysis"),
    list,
  );
}

function folded(id, title, children, open = false) {
  const summary = make("summary", {}, `${title} `, make("small"));
  return make("details", { id, open: byId(id)?.open ?? open }, summary, ...children);
}

function build() {
  parts = new Map();
  const { first } = known.form.commands[command()];
  const named = (names) =>
    names.map((name) => part(controls().find((control) => control.name === name)));
  const [columns, choices] = [named(first.columns), named(first.choices)];
  // These need no help unless they take a file, or are asked about.
  for (const box of choices) box.classList.toggle("plain", !box.querySelector(".beside button"));
  if (state.kind !== "players") {
    choices.push(
      analysisList(),
      ...controls()
        .filter((control) => control.section === "Analysis")
        .map(part),
    );
  }
  const rest = controls().filter((control) => !parts.has(control.name));
  const more = [...new Set(rest.map((control) => control.section))].map((section, at) =>
    folded(`more-${at}`, section, rest.filter((control) => control.section === section).map(part)),
  );
  refill(byId("form"), [
    folded("columns", "Correct how it was read", columns),
    make("section", { id: "choices" }, make("h2", {}, "Choose"), ...choices),
    folded("more", "More", more),
  ]);
}

export function drawForm() {
  if (outdated(byId("form"), command())) build();
  for (const [name, { box, update }] of parts) {
    update();
    box.classList.toggle("changed", isSet(name));
  }
  const useful = {
    layer: known.glance?.layers.length > 1,
    teams: known.offered?.teams.length,
    events: known.offered?.events.length,
  };
  for (const [name, is] of Object.entries(useful)) {
    if (parts.has(name))
      parts.get(name).box.hidden = !(is || isSet(name) || known.question?.control === name);
  }
  for (const details of byId("form").querySelectorAll("details")) {
    const count = details.querySelectorAll(".changed").length;
    details.querySelector("small").textContent = count ? `${count} set` : "";
  }
  drawQuestion();
}

const wayTo = (label, place) =>
  make("button", { className: "link", onclick: () => turnTo(place()) }, `Go to “${label}”`);

// A title and a text, with a way to each control that it names.
export function notice({ title, text, also = [] }) {
  const ways = controls()
    .filter(({ name }) => also.includes(name))
    .map(({ name, label }) => wayTo(label, () => parts.get(name).box));
  return make("div", { className: "notice" }, make("b", {}, title), make("p", {}, text), ...ways);
}

// Whether every control holds what a run would use. If not, the user is taken to one that doesn't.
export function isFinished() {
  const unfinished = byId("form").querySelector("input:invalid");
  if (unfinished) {
    turnTo(unfinished.closest(".control"));
    unfinished.reportValidity();
  }
  return !unfinished;
}

function drawQuestion() {
  const question = openQuestion();
  const shown = document.querySelector(".question");
  if (shown?.question === question) return;
  shown?.parentElement.classList.remove("asked");
  shown?.remove();
  if (!question) return;
  const element = Object.assign(notice(question), {
    className: "question",
    role: "alert",
    question,
  });
  const answers =
    question.control === "edits" ? { "Remove the edits": removeEdits } : question.answers;
  for (const [words, answer] of Object.entries(answers ?? {})) {
    const onclick = () => (answer(), byId("run").focus(), changed());
    element.append(make("button", { className: "answer", onclick }, words));
  }
  if (!answers && question.control && mainFiles().length > 1) {
    const { takesFile, several } = controls().find(({ name }) => name === question.control) ?? {};
    const where = several ? "say so in the list beside its name" : "choose it in the list below";
    if (takesFile) element.append(make("p", {}, `If you have added it already, ${where}.`));
    if (!takesFile || several) element.append(wayTo("Files", () => byId("files")));
  }
  const place = parts.get(question.control)?.box ?? byId("files-question");
  place.classList.add("asked");
  place.prepend(element);
  turnTo(place, { focus: false });
}

export const turnToQuestion = () => turnTo(document.querySelector(".question").parentElement);

function turnTo(place, { focus = true } = {}) {
  place.hidden = false;
  for (let outer = place.closest("details"); outer; outer = outer.parentElement.closest("details"))
    outer.open = true;
  place.scrollIntoView({ block: "center" });
  // The keyboard is left alone while the user is on another control.
  if (focus || [document.body, byId("title")].includes(document.activeElement)) {
    (place.querySelector(".answer, select, input") ?? byId("add")).focus({ preventScroll: true });
  }
}
