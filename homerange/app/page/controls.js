// One control for each kind of option. Each gives its elements, and an `update` that shows the state.
import { make, outdated, refill } from "./dom.js";
import { assign, mainFiles, pick, POSITIONS, release } from "./files.js";
import { json } from "./server.js";
import { changed, known, state, values } from "./state.js";

// No column's or option's value starts with a control character.
const OTHER = "\u0001";
const FILE = "\u0002";

function set(control, value) {
  if (value === "" || value === control.default) delete values()[control.name];
  else values()[control.name] = value;
  changed();
}

const labelFor = (control) => make("label", { htmlFor: `option-${control.name}` }, control.label);
const input = (control, type) =>
  make("input", { type, id: `option-${control.name}`, autocomplete: "off", spellcheck: false });

function show(field, text) {
  if (field !== document.activeElement) field.value = text;
}

function switchControl(control) {
  const box = input(control, "checkbox");
  box.onchange = () => set(control, box.checked);
  const update = () => (box.checked = values()[control.name] ?? control.default);
  return { elements: [make("label", {}, box, ` ${control.label}`)], update };
}

function textControl(control) {
  const field = Object.assign(input(control, "text"), { placeholder: control.default });
  field.onchange = () => set(control, field.value.trim());
  return {
    elements: [labelFor(control), field],
    update: () => show(field, values()[control.name] ?? ""),
  };
}

// A list cuts names at commas, and the product ignores punctuation when it compares them.
const listable = (name) => name.replaceAll(",", " ").replace(/ +/g, " ").trim();
const inOrder = (names) => [...names].sort((a, b) => a.localeCompare(b, "en", { numeric: true }));

function offered(control) {
  const fromData = {
    columns: known.glance?.columns,
    layers: known.glance?.layers,
    players: known.offered?.players,
  };
  const names = fromData[control.from] ?? [];
  const own = new Map(control.choices);
  const taken = known.preview?.taken[control.name];
  const found = control.name in values() || !taken ? "" : `: ${taken}`;
  const automatic = control.takesFile && !control.choices.length ? "None" : `Automatic${found}`;
  const unset =
    own.get(control.default) ??
    (control.default || (control.name === "barrier" ? "None" : automatic));
  own.delete(control.default);
  // The only file of positions is never anything else.
  const several = mainFiles().filter((file) => file.role === POSITIONS).length > 1;
  const files = mainFiles().filter(
    (file) => control.takesFile && (several || file.role !== POSITIONS),
  );
  return [
    ["", unset],
    ...own,
    ...names
      .filter((name) => !own.has(name))
      .map((name) => [
        name,
        control.choices.length > 1 && control.from === "columns" ? `Column: ${name}` : name,
      ]),
    ...files.map((file) => [FILE + file.name, file.name]),
    ...(control.closed || (control.takesFile && control.choices.length < 2)
      ? []
      : [[OTHER, "Type something else…"]]),
  ];
}

function listControl(control) {
  const list = make("select", { id: `option-${control.name}` });
  const other = make("input", { type: "text", hidden: true, ariaLabel: `${control.label}, typed` });
  const add =
    control.takesFile &&
    make(
      "button",
      { ariaLabel: `Add a file for ${control.label}`, onclick: () => pick(control.name) },
      "Add…",
    );
  let typing = false;
  list.onchange = () => {
    typing = list.value === OTHER;
    const file = state.files.find(({ name }) => FILE + name === list.value);
    if (file) assign(file, control.name);
    else if (control.takesFile) release(control.name);
    set(control, typing ? other.value.trim() : file ? "" : list.value);
  };
  other.onchange = () => set(control, other.value.trim());
  function update() {
    const given = mainFiles().filter(({ role }) => role === control.name);
    const names = given.map(({ name }) => name).join(", ");
    const options = [...offered(control), ...(given.length > 1 ? [[FILE + names, names]] : [])];
    if (outdated(list, options))
      refill(
        list,
        options.map(([value, text]) => new Option(text, value)),
      );
    const value = names ? FILE + names : (values()[control.name] ?? "");
    other.hidden = (!typing || Boolean(names)) && options.some(([listed]) => listed === value);
    list.value = other.hidden ? value : OTHER;
    if (!other.hidden) show(other, value);
  }
  return {
    elements: [labelFor(control), make("div", { className: "beside" }, list, add), other],
    update,
  };
}

function ticksControl(control) {
  const boxes = make("div", { className: "ticks" });
  const field = Object.assign(input(control, "text"), {
    placeholder: "All",
    ariaLabel: control.label,
  });
  const chosen = () =>
    (values()[control.name] ?? "")
      .split(",")
      .map((name) => name.trim())
      .filter(Boolean);
  field.onchange = () => set(control, field.value.trim());
  boxes.onchange = ({ target }) => {
    const others = chosen().filter((name) => name !== target.value);
    set(control, [...others, ...(target.checked ? [target.value] : [])].join(","));
  };
  function update() {
    const names = inOrder(known.offered?.[control.name] ?? []);
    if (outdated(boxes, names)) {
      refill(
        boxes,
        names.map((name) =>
          make("label", {}, make("input", { type: "checkbox", value: listable(name) }), ` ${name}`),
        ),
      );
    }
    for (const box of boxes.querySelectorAll("input")) box.checked = chosen().includes(box.value);
    boxes.hidden = !names.length;
    field.classList.toggle(
      "spare",
      names.length > 0 && chosen().every((name) => names.map(listable).includes(name)),
    );
    show(field, values()[control.name] ?? "");
  }
  return {
    elements: [
      make(
        "fieldset",
        {},
        make("legend", {}, `${control.label} (all, unless some are chosen)`),
        field,
        boxes,
      ),
    ],
    update,
  };
}

// Only a code is taken as typed. A name must be picked, since many systems have nearly the same one.
const IS_CODE = /^([a-z]+:\w+|\d{4,6}|local|\+proj=.*|[a-z]+\[.*)$/i;

function systemControl(control) {
  const field = input(control, "search");
  const found = make("div", { className: "found" });
  const local = {
    code: "local",
    name: "Local coordinates",
    area: "Metres that are not tied to a map",
  };
  function choose(code) {
    found.replaceChildren();
    field.value = code;
    field.setCustomValidity("");
    set(control, code);
  }
  function offer({ code, name, area }) {
    const button = make("button", { title: area }, name, make("small", {}, `${code} · ${area}`));
    button.onclick = () => (field.focus(), choose(code));
    button.onkeydown = (event) => {
      const next = {
        ArrowDown: button.nextSibling ?? button,
        ArrowUp: button.previousSibling ?? field,
      }[event.key];
      if (next) (event.preventDefault(), next.focus());
    };
    return button;
  }
  field.oninput = async () => {
    const words = field.value.trim();
    if (!words) return choose("");
    // Until one is picked, the text is not what a run would use, and so it stops the run.
    const taken = IS_CODE.test(words) || words === values()[control.name];
    field.setCustomValidity(taken ? "" : "Pick one from the list below, or clear this.");
    const systems = await json(`systems?${new URLSearchParams({ words })}`);
    if (words !== field.value.trim() || words === values()[control.name]) return;
    if ("local coordinates".startsWith(words.toLowerCase())) systems.unshift(local);
    const none = make(
      "p",
      { className: "quiet" },
      "Nothing has all those words. Try a UTM zone such as 33N, a country or a code.",
    );
    refill(found, systems.length ? systems.map(offer) : [none]);
  };
  field.onchange = () => {
    if (IS_CODE.test(field.value.trim())) set(control, field.value.trim());
  };
  field.onkeydown = (event) => {
    if (event.key === "Enter" && IS_CODE.test(field.value.trim())) choose(field.value.trim());
    else if (["Enter", "ArrowDown"].includes(event.key)) {
      event.preventDefault();
      found.querySelector("button")?.focus();
    }
  };
  function update() {
    const stated = control.name === "crs" && known.preview?.system;
    field.placeholder = stated ? `Automatic: ${stated}` : "Search by name or UTM zone";
    if (field.validity.valid) show(field, values()[control.name] ?? "");
  }
  return { elements: [labelFor(control), field, found], update };
}

export const CONTROLS = {
  switch: switchControl,
  text: textControl,
  list: listControl,
  ticks: ticksControl,
  system: systemControl,
};
