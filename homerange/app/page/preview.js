// What was read: the counts, each track, the excluded rows, the first rows and the reader's notes.
import { showChart } from "./chart.js";
import { byId, counted, make, number, outdated, refill } from "./dom.js";
import { select, showOnMap } from "./map.js";
import { withCode } from "./points.js";
import { changed, edited, known, openQuestion, state, values } from "./state.js";

const ROLES = { x: "x", y: "y", time: "time", id: "name" };

export function drawPreview(busy) {
  const [preview, question] = [known.preview, openQuestion()];
  byId("read").ariaBusy = busy;
  byId("preview").hidden = !preview;
  const waiting = question
    ? `${question.title} The question is on the left, beside the place to answer it.`
    : "Reading…";
  const text = preview ? summary(preview) : waiting;
  if (outdated(byId("summary"), text)) byId("summary").textContent = text;
  byId("undo").disabled = !state.earlierEdits.length;
  const zone = values().timezone ?? "UTC";
  byId("zone").textContent = zone === "UTC" ? zone : `UTC, not ${zone}`;
  drawRows(known.glance, preview?.taken ?? {});
  byId("notes-part").hidden = !preview?.notes.length;
  if (!preview || !outdated(byId("preview"), [preview.id, state.focus])) return;
  const focus = preview.groups.find((group) => group.id === state.focus);
  const shown = focus ? [focus] : preview.groups;
  document.querySelector(".atlas").classList.toggle("players", Boolean(preview.pitch));
  showOnMap(preview, shown);
  showChart(preview, focus ?? preview.groups.find((group) => group.wanted));
  drawGroups(preview, focus);
  refill(
    byId("reasons"),
    preview.reasons.filter((reason) => reason.count).map((reason) => reasonKey(reason, shown)),
  );
  refill(
    byId("notes"),
    preview.notes.map((note) => make("li", {}, note)),
  );
}

function summary({ rows, reasons, groups, pitch, centre }) {
  const excluded = reasons.reduce((sum, reason) => sum + reason.count, 0);
  const who = pitch
    ? counted(groups.length, "map")
    : counted(groups.filter((group) => group.wanted).length, "animal");
  const angle = (degrees, signs) => `${Math.abs(degrees).toFixed(2)}°${signs[+(degrees < 0)]}`;
  const where = centre ? ` near ${angle(centre[1], "NS")}, ${angle(centre[0], "EW")}` : "";
  return `${who}${where}. ${counted(rows, "row")} read: ${number(rows - excluded)} used, ${excluded ? number(excluded) : "none"} left out.`;
}

function reasonKey({ code, count, words, glyph, colour }, shown) {
  const points = withCode(shown, code);
  const mark = make("b", { ariaHidden: true }, points.length ? `${glyph ?? "●"} ` : "");
  mark.style.color = colour;
  const button = make(
    "button",
    { className: "link", id: `reason-${code}`, disabled: !points.length },
    mark,
    `${words}: ${number(count)}`,
  );
  button.title = points.length ? "Show and select these" : "None of these is on the map";
  button.onclick = () => select(points, { zoom: true });
  return make("li", {}, button);
}

function tick(id, name, groups) {
  const box = make("input", {
    type: "checkbox",
    id,
    ariaLabel: `Use ${name}`,
    checked: groups.every((group) => group.wanted),
  });
  box.onchange = () => edited({ ids: groups.map((group) => group.id), wanted: box.checked });
  return box;
}

function focusButton(id, name, pressed, ...children) {
  const button = make("button", { className: "link", id, ariaPressed: pressed }, ...children);
  button.onclick = () => {
    state.focus = pressed ? null : name;
    changed();
  };
  return button;
}

function drawGroups({ groups, pitch, timed }, focus) {
  const cell = (tag, text, className = "") => make(tag, { className }, text ?? "");
  const head = pitch
    ? [cell("th", "Map")]
    : [cell("th", tick("use-all", "every animal", groups)), cell("th", "Animal")];
  head.push(
    cell("th", pitch ? "Points" : "Fixes", "number"),
    ...(timed ? ["From", "Span", "Step"].map((name) => cell("th", name)) : []),
  );
  const rows = groups.map((group, at) => {
    const key = make("span", { className: "key" });
    key.style.background = group.colour;
    const name = focusButton(`focus-${at}`, group.id, group === focus, key, group.id);
    name.title = group === focus ? "Show them all again" : `Show only ${group.id}`;
    const row = make("tr", { className: group.wanted === false ? "unwanted" : "" });
    if (!pitch) row.append(cell("td", tick(`use-${at}`, group.id, [group])));
    row.append(cell("td", name), cell("td", number(group.used), "number"));
    if (timed)
      row.append(
        ...[group.first?.slice(0, 10), group.span, group.step].map((text) => cell("td", text)),
      );
    if (group.first) row.title = `${group.first} to ${group.last} UTC`;
    return row;
  });
  const body = make("tbody");
  refill(body, rows);
  refill(byId("groups"), [make("thead", {}, make("tr", {}, ...head)), body]);
}

function drawRows(glance, taken) {
  byId("rows-part").hidden = !glance?.rows.length;
  if (!glance || !outdated(byId("rows"), [glance, taken])) return;
  byId("rows-title").textContent = `The first rows of ${glance.file}`;
  const head = glance.columns.map((name) => {
    const roles = Object.keys(ROLES).filter(
      (role) => taken[role] === name || taken[role]?.split(",").includes(name),
    );
    return make(
      "th",
      {},
      roles.length > 0 &&
        make("span", { className: "role" }, roles.map((role) => ROLES[role]).join(", ")),
      name,
    );
  });
  const rows = glance.rows.map((row) => make("tr", {}, ...row.map((text) => make("td", {}, text))));
  refill(byId("rows"), [make("thead", {}, make("tr", {}, ...head)), make("tbody", {}, ...rows)]);
}
