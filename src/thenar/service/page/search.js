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
let opened = null; // the latest mark, even if it could not be read
let edits = 0;

// Candidates are for the mark as it was searched, so any change takes them away.
function edit(change) {
  if (!bench.markup) return;
  change(bench.markup);
  say(changed());
}

function changed() {
  const { file, view, kept, added, leftOut, corners } = bench.markup;
  edits++;
  candidates.clear();
  byId("searching").disabled = byId("keeping").disabled = Boolean(view.error);
  const changes = added.length || leftOut ? ` (${added.length} added, ${leftOut} deleted)` : "";
  const minutiae = `${counted(kept.length + added.length, "minutia", "minutiae")}${changes}`;
  const whose = view.imported ? ", as the file gives them," : "";
  const read = view.error ? "not read" : `${minutiae}${whose} at ${view.ppi} ppi (${view.ppi_source})`;
  byId("mark-caption").textContent = `${file.name}: ${read}`;
  return corners.length ? `The outline has ${counted(corners.length, "corner")}.` : `The mark has ${minutiae}.`;
}

// Nothing can be searched or kept until what is shown has been read with the options that are shown.
async function read(markup, region) {
  byId("searching").disabled = byId("keeping").disabled = true;
  const options = { mark: byId("is-mark").checked, ppi: byId("mark-ppi").value, afresh: byId("afresh").checked };
  await markup.read({ ...options, own_minutiae: true }, region);
  const { view, layers } = (bench.markup = markup);
  const choices = view.prints.map((one) => new Option(`${one.number}: ${one.label}`, one.number));
  byId("mark-number").replaceChildren(...choices);
  byId("mark-number").value = view.number;
  byId("mark-number-row").hidden = choices.length < 2;
  byId("afresh-row").hidden = !layers.image || !view.prints.find((one) => one.number === view.number)?.minutiae;
  byId("markup").disabled = false;
  byId("checked").checked = false;
  const whole = layers.image && !markup.region.length;
  bench.camera.bounds = whole ? [[0, 0], [layers.image.width, layers.image.height]] : layers.bounds;
  const described = changed();
  bench.camera.fit();
  if (view.error) throw new Error(view.error.message);
  return described;
}

function open(file, number = null) {
  if (file !== opened?.file) {
    byId("mark-ppi").value = byId("case").value = "";
    byId("afresh").checked = false;
  }
  opened = new Markup(file, number);
  bench.markup = null;
  candidates.clear();
  byId("markup").disabled = byId("mark-number-row").hidden = true;
  byId("mark-caption").textContent = "No mark is open.";
  return read(opened);
}

function useOutline() {
  const { markup } = bench;
  if (markup.corners.length < 3) throw new Error("An outline needs three corners. Place them with the Outline tool.");
  return read(markup, markup.corners);
}

function markupFields() {
  if (bench.markup.corners.length) throw new Error('An outline is unfinished. Press "Use outline", or undo it.');
  return bench.markup.fields(byId("checked").checked);
}

const terms = () => ({ unsolved: byId("among").value, where: lines("where") });
const stem = () => bench.markup.file.name.replace(/\.\w+$/, "");

async function search() {
  const fields = markupFields();
  const before = edits;
  const template = await ask("v1/extract", { print: bench.markup.file, ...fields });
  const probe = new File([await template.blob()], bench.markup.file.name);
  const found = await askJson("v1/search", { probe, ...terms() });
  return edits === before ? candidates.list(found, probe) : "The mark changed during the search. Search again.";
}

async function saveReport() {
  const report = await ask("v1/report", { probe: bench.markup.file, ...markupFields(), ...terms() });
  download(await report.blob(), `${stem()}-report.html`);
  return "The report is saved.";
}

async function saveEfs() {
  const image = Boolean(bench.markup.layers.image);
  const efs = await ask("v1/convert", { print: bench.markup.file, ...markupFields(), to: "efs", image });
  download(await efs.blob(), `${stem()}.an2`);
  return "The markup is saved.";
}

async function fileAsUnsolved(name) {
  const fields = { print: bench.markup.file, ...markupFields(), unsolved: true, keep_images: true };
  const done = await askJson(printsPath(name), fields);
  await showGallery();
  const links = done.hits.map((hit) => ` It fits the unsolved mark ${hit.identity} (${hit.decision}).`).join("");
  return `${done.present ? "It was filed already" : "It is filed"} as ${name}.${links}`;
}

const reading = (job) => work("Reading the mark", job);
byId("mark-file").onchange = ({ target }) => {
  const [file] = target.files;
  if (file) reading(() => open(file));
};
byId("mark-number").onchange = ({ target }) => reading(() => open(opened.file, target.value));
byId("is-mark").onchange = byId("mark-ppi").onchange = () => reading(() => opened && read(opened));
byId("afresh").onchange = byId("reset").onclick = () => reading(() => open(opened.file, opened.number));
byId("sample").onclick = () =>
  reading(async () => open(new File([await (await ask("v1/sample")).blob()], "synthetic mark.png")));
byId("markup").onchange = () => byId("mark").classList.toggle("marking", tool() !== "move");
byId("apply-outline").onclick = () => work("Reading inside the outline", useOutline);
byId("undo").onclick = () => edit((markup) => markup.undo());
byId("checked").onchange = byId("among").onchange = byId("where").oninput = () => bench.markup && candidates.clear();
byId("search").onclick = () => work("Searching", search);
byId("save-report").onclick = () => work("Writing the report", saveReport);
byId("save-efs").onclick = () => work("Writing the markup", saveEfs);
byId("file-form").onsubmit = (event) => {
  event.preventDefault();
  const name = byId("case").value;
  work("Filing the mark", () => fileAsUnsolved(name));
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
