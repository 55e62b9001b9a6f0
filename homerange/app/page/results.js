// A finished run: its downloads, how to repeat it, and its report.
import { byId, make, outdated, refill } from "./dom.js";
import { notice } from "./form.js";
import { known, request, state } from "./state.js";

const DOWNLOADS = {
  folder: "Download everything (zip)",
  shapefile: "Shapefile",
  geopackage: "GeoPackage",
  geotiffs: "GeoTIFFs",
  pictures: "Pictures",
  table: "Table",
};

// A short stand-in for the choices, by which results are known to be out of date.
export function fingerprint() {
  let sum = 0;
  // A reopened result's input is known by its checksum, both before and after it is added.
  const { files, ...choices } = request();
  const named = files.map(({ id, name, role, sha256 }) => [sha256 ?? id, name, role]);
  for (const letter of JSON.stringify([named, choices]))
    sum = (Math.imul(sum, 31) + letter.codePointAt(0)) | 0;
  return sum;
}

export function drawResults() {
  const { results } = known;
  const showing = state.view === "results" && Boolean(results);
  byId("results").hidden = !showing;
  byId("read").hidden = showing;
  Object.assign(byId("show-results"), { disabled: !results, ariaCurrent: showing });
  byId("show-read").ariaCurrent = !showing;
  // The report sizes its charts as it loads, so that waits until it can be seen.
  if (!showing) return;
  byId("stale").hidden = state.result.made === fingerprint();
  const { id } = state.result;
  if (!outdated(byId("results"), id)) return;
  const link = (kind, at) =>
    make(
      "a",
      {
        className: `button ${at ? "" : "primary"}`,
        href: `tasks/${id}/downloads/${kind}`,
        download: "",
      },
      DOWNLOADS[kind],
    );
  const report = `tasks/${id}/results/report.html`;
  refill(byId("downloads"), [
    ...results.downloads.map(link),
    make("a", { href: report, target: "_blank", rel: "noopener" }, "Report in a new tab"),
  ]);
  for (const name of ["command", "python"]) byId(name).textContent = results[name];
  const own = results.own.flatMap((file) => [
    " ",
    make(
      "a",
      { href: `uploads/${file.id}/${encodeURIComponent(file.name)}`, download: "" },
      `Download ${file.name}`,
    ),
  ]);
  const where =
    "Unzip the download, copy your own files into its folder, and run either there. " +
    `If homerange is not found, it is in ${results.programs}.`;
  refill(byId("needs"), [where, ...own]);
  refill(byId("advice"), results.advice.map(notice));
  refill(byId("report-holder"), [
    make("iframe", { id: "report", title: "The report", src: report }),
  ]);
}

for (const button of document.querySelectorAll("[data-copy]")) {
  button.onclick = async () => {
    await navigator.clipboard.writeText(byId(button.dataset.copy).textContent);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  };
}
