// The view in which a mark is opened, marked up, searched for and kept.

import { ask, askJson, byId, counted, download, lines, printsPath, say, showGallery, work } from "./api.js";
import { Bench } from "./bench.js";
import { Candidates } from "./candidates.js";
import { Markup } from "./markup.js";

const REACH = 14; // px of the screen, within which a click takes a minutia

const tool = () => document.querySelector("[name=tool]:checked").value;
const bench = new Bench({
  drags: () => tool() === "add",
  drag: (from, to) => edit((markup) => markup.add(from, Math.atan2(from[1] - to[1], to[0] - from[0]))),
  click(point) {
    if (tool() === "outline") edit((markup) => markup.addCorner(point));
    if (tool() === "add") edit((markup) => markup.add(point));
    if (tool() === "delete") edit((markup) => markup.delete(point, REACH / bench.camera.zoom));
  },
});
const candidates = new Candidates(bench);
let edits = 0;

// Candidates are for the mark as it was searched, so any change takes them away.
function edit(change) {
  if (!bench.markup) return;
  change(bench.markup);
  edits++;
  candidates.clear();
  say(describe());
}

function describe() {
  const { file, view, kept, added, deleted, corners } = bench.markup;
  const changes = added.length || deleted.length ? ` (${added.length} added, ${deleted.length} deleted)` : "";
  const minutiae = `${counted(kept.length + added.length, "minutia", "minutiae")}${changes}`;
  const read = view.error ? "not read" : `${minutiae} at ${view.ppi} ppi (${view.ppi_source})`;
  byId("mark-caption").textContent = `${file.name}: ${read}`;
  return corners.length ? `The outline has ${counted(corners.length, "corner")}.` : `The mark has ${minutiae}.`;
}

async function read(markup, region) {
  await markup.read({ mark: byId("is-mark").checked, ppi: byId("mark-ppi").value }, region);
  const { view, layers } = (bench.markup = markup);
  byId("mark-number-row").hidden = view.prints.length < 2;
  const choices = view.prints.map((one) => new Option(`${one.number}: ${one.label}`, one.number));
  byId("mark-number").replaceChildren(...choices);
  byId("mark-number").value = view.number;
  byId("markup").disabled = false;
  byId("searching").disabled = byId("keeping").disabled = Boolean(view.error);
  byId("checked").checked = false;
  candidates.clear();
  const whole = layers.image && !markup.region.length;
  bench.camera.bounds = whole ? [[0, 0], [layers.image.width, layers.image.height]] : layers.bounds;
  bench.camera.fit();
  const described = describe();
  if (view.error) throw new Error(view.error.message);
  return described;
}

function openMark(file, number = null) {
  work("Reading the mark", () => read(new Markup(file, number)));
}

function useOutline() {
  const { corners } = bench.markup;
  if (corners.length < 3) throw new Error("An outline needs three corners or more. Place them with the Outline tool.");
  return read(bench.markup, corners);
}

// An outline that was drawn but not yet used is surely meant.
async function markupFields() {
  if (bench.markup.corners.length) await useOutline();
  return bench.markup.fields(byId("checked").checked);
}

const terms = () => ({ unsolved: byId("among").value, where: lines("where") });
const stem = () => bench.markup.file.name.replace(/\.\w+$/, "");

async function search() {
  const fields = await markupFields();
  const before = edits;
  const template = await ask("v1/extract", { print: bench.markup.file, ...fields });
  const probe = new File([await template.blob()], bench.markup.file.name);
  const found = await askJson("v1/search", { probe, ...terms() });
  return edits === before ? candidates.list(found, probe) : "The mark changed during the search. Search again.";
}

async function saveReport() {
  const report = await ask("v1/report", { probe: bench.markup.file, ...(await markupFields()), ...terms() });
  download(await report.blob(), `${stem()}-report.html`);
  return "The report is saved.";
}

async function saveEfs() {
  const image = Boolean(bench.markup.layers.image);
  const efs = await ask("v1/convert", { print: bench.markup.file, ...(await markupFields()), to: "efs", image });
  download(await efs.blob(), `${stem()}.an2`);
  return "The markup is saved.";
}

async function fileAsUnsolved() {
  const name = byId("case").value;
  const fields = { print: bench.markup.file, ...(await markupFields()), unsolved: true, keep_images: true };
  const done = await askJson(printsPath(name), fields);
  await showGallery();
  const links = done.hits.map((hit) => ` It fits the unsolved mark ${hit.identity} (${hit.decision}).`).join("");
  return `${done.present ? "It was filed already" : "It is filed"} as ${name}.${links}`;
}

byId("mark-file").onchange = ({ target }) => {
  if (target.files.length) openMark(target.files[0]);
};
byId("mark-number").onchange = ({ target }) => openMark(bench.markup.file, target.value);
byId("is-mark").onchange = byId("mark-ppi").onchange = () => {
  if (bench.markup) work("Reading the mark", () => read(bench.markup));
};
byId("sample").onclick = () =>
  work("Reading the mark", async () => {
    const content = await (await ask("v1/sample")).blob();
    return read(new Markup(new File([content], "synthetic mark.png")));
  });
byId("markup").onchange = () => byId("mark").classList.toggle("marking", tool() !== "move");
byId("apply-outline").onclick = () => work("Reading inside the outline", useOutline);
byId("undo").onclick = () => edit((markup) => markup.undo());
byId("reset").onclick = () => openMark(bench.markup.file, bench.markup.number);
byId("checked").onchange = byId("among").onchange = byId("where").oninput = () => edit(() => {});
byId("search").onclick = () => work("Searching", search);
byId("save-report").onclick = () => work("Writing the report", saveReport);
byId("save-efs").onclick = () => work("Writing the markup", saveEfs);
byId("file-form").onsubmit = (event) => {
  event.preventDefault();
  work("Filing the mark", fileAsUnsolved);
};
byId("bench").onkeydown = (event) => {
  const action = {
    n: () => candidates.step(1),
    p: () => candidates.step(-1),
    "[": () => edit((markup) => markup.turnLast(1)),
    "]": () => edit((markup) => markup.turnLast(-1)),
    backspace: () => edit((markup) => markup.undo()),
  }[event.key.toLowerCase()];
  if (!event.metaKey && (!event.ctrlKey || event.altKey)) action?.();
};
