// The view in which a mark is opened, marked up, filed, searched for and compared.

import { currentView, PLAIN_VIEW, setView } from "./adjustments.js";
import { ask, askJson, byId, counted, download, lines, pathOf, say, showGallery, work } from "./api.js";
import { Bench } from "./bench.js";
import { Candidates, verdictOf } from "./candidates.js";
import { Concluding, showHistory } from "./concluding.js";
import { Markup } from "./markup.js";
import { guard, mayLeave } from "./unsaved.js";

const REACH = 14; // px of the screen, within which a click takes a minutia
const LONGEST_CASE = 200;
const MORE = 10; // candidates at a time

const tool = () => document.querySelector("[name=tool]:checked").value;
const reach = () => REACH / bench.camera.zoom;
const MARK_TOOLS = {
  outline: (markup, point) => markup.addCorner(point),
  add: (markup, point) => markup.add(point),
  delete: (markup, point) => markup.delete(point, reach()),
  ruler: (markup, point) => markup.addRulerPoint(point),
};
const bench = new Bench([
  {
    drags: () => ["add", "arrow"].includes(tool()),
    drag(from, to) {
      if (tool() === "arrow") edit((markup) => markup.pointArrow(from, to));
      else edit((markup) => markup.add(from, Math.atan2(from[1] - to[1], to[0] - from[0])));
    },
    click: (point) => (MARK_TOOLS[tool()] ? edit((markup) => MARK_TOOLS[tool()](markup, point)) : editPairs(0, point)),
  },
  { click: (point) => editPairs(1, point) },
]);
const concluding = new Concluding({
  filedAs: () => bench.markup.filed,
  filed() {
    if (!bench.markup.filed || state() !== saved.state) throw new Error("File the mark under its case first.");
    return bench.markup.filed;
  },
  viewIsSaved: () => (saved.view = JSON.stringify(currentView())),
  endBlind: (print) => reopen(bench.markup.filed, { print }),
});
const candidates = new Candidates(bench, concluding);
let opened = null; // the latest mark, even if it could not be read
let saved = {}; // its state and its view, as it was opened or last filed
let edits = 0;

const stated = () => ({ checked: byId("checked").checked, position: byId("mark-position").value });
const state = () => JSON.stringify([bench.markup.fields(stated()), bench.markup.corners, bench.markup.ruler]);
const noteSaved = () => (saved = { state: state(), view: JSON.stringify(currentView()) });

function isUnsaved() {
  if (!bench.markup) return false;
  return state() !== saved.state || JSON.stringify(currentView()) !== saved.view || concluding.unsaved;
}

export const mayLeaveMark = () => mayLeave(isUnsaved());
guard(isUnsaved);

// Candidates are for the mark as it was searched, so any change takes them away.
function edit(change) {
  if (!bench.markup || byId("markup").disabled || !mayLeave(concluding.unsaved)) return;
  change(bench.markup);
  say(changed());
}

function editPairs(side, point) {
  const { pairing } = bench;
  if (!pairing || !["pair", "reject"].includes(tool())) return;
  const before = pairing.added.length;
  pairing[tool()](side, point, reach());
  bench.redraw();
  const changes = `${counted(pairing.added.length, "pair")} added, and ${pairing.rejected.size} rejected.`;
  say(pairing.started ? "Now click the same place on the other print." : changes);
  if (pairing.added.length !== before)
    work("Laying the print", async () => {
      await pairing.layAgain();
      bench.redraw();
      return changes;
    });
}

function changed() {
  const { file, view, layers, kept, added, leftOut, corners, ruler, orientation } = bench.markup;
  edits++;
  candidates.clear();
  byId("searching").disabled = byId("keeping").disabled = Boolean(view.error);
  byId("ruler-row").hidden = ruler.length < 2;
  byId("orientation").value = orientation?.[0] ?? "";
  const changes = added.length || leftOut ? ` (${added.length} added, ${leftOut} deleted)` : "";
  const minutiae = `${counted(kept.length + added.length, "minutia", "minutiae")}${changes}`;
  const whose = view.imported ? ", as the file gives them," : "";
  const how = bench.markup.options.ruler ? "by the ruler" : view.ppi_source;
  const read = view.error ? "not read" : `${minutiae}${whose} at ${view.ppi} ppi (${how})`;
  const { width, height, bits, channels } = layers.image ?? {};
  const image = width ? `; ${width} × ${height} px, ${bits}-bit ${channels > 1 ? "colour" : "grey"}` : "";
  byId("mark-caption").textContent = `${file.name}: ${read}${image}`;
  if (tool() === "ruler" && ruler.length === 1) return "Now click a second place on the ruler.";
  return corners.length ? `The outline has ${counted(corners.length, "corner")}.` : `The mark has ${minutiae}.`;
}

function present(markup) {
  const { view, layers, reopened } = (bench.markup = markup);
  const choices = view.prints.map((one) => new Option(`${one.number}: ${one.label}`, one.number));
  byId("mark-number").replaceChildren(...choices);
  byId("mark-number").value = view.number;
  byId("mark-number-row").hidden = choices.length < 2;
  byId("afresh-row").hidden = !layers.image || !view.prints.find((one) => one.number === view.number)?.minutiae;
  byId("channel").disabled = layers.image?.channels !== 3;
  byId("markup").disabled = byId("checked").checked = false;
  for (const control of document.querySelectorAll(".rereads")) control.disabled = reopened;
  bench.camera.bounds = markup.region.length ? layers.bounds : layers.whole;
  const described = changed();
  bench.camera.fit();
  return described;
}

// Nothing can be searched or kept until what is shown has been read with the options that are shown.
async function read(markup, region, ruler = markup.options.ruler) {
  byId("searching").disabled = byId("keeping").disabled = true;
  const resolution = ruler ? { ruler } : { ppi: byId("mark-ppi").value };
  const options = { mark: byId("is-mark").checked, afresh: byId("afresh").checked, own_minutiae: true };
  const isNew = !markup.layers;
  await markup.read({ ...options, ...resolution }, region);
  if (isNew) byId("mark-position").value = markup.layers.position || "";
  const described = present(markup);
  if (isNew) noteSaved();
  if (markup.view.error) throw new Error(markup.view.error.message);
  return described;
}

function close() {
  bench.markup = null;
  candidates.clear();
  document.body.classList.remove("blind");
  document.querySelector("[name=tool][value=move]").click();
  for (const id of ["markup", "searching", "keeping"]) byId(id).disabled = true;
  byId("mark-number-row").hidden = true;
  showHistory([]);
  byId("mark-caption").textContent = "No mark is open.";
}

function open(file, number = null) {
  close();
  if (file !== opened?.file) {
    byId("mark-ppi").value = byId("case").value = byId("person").value = "";
    byId("afresh").checked = false;
    setView(PLAIN_VIEW);
  }
  opened = new Markup(file, number);
  return read(opened);
}

// Its candidates are the hits that wait, and the prints that were concluded on.
export async function reopen(filed, { print = null, blind = false } = {}) {
  close();
  const held = await askJson(`${pathOf("cases", filed.case)}?blind=${blind}`);
  const own = held.marks.find((one) => one.mark === filed.mark);
  if (!own) throw new Error("That mark has been changed or erased. List the cases again.");
  opened = await Markup.reopen(filed, own.name || `mark ${filed.mark}`);
  byId("case").value = held.case;
  byId("mark-ppi").value = "";
  byId("mark-position").value = opened.layers.position || "";
  setView(own.markup.at(-1)?.view ?? PLAIN_VIEW);
  const described = present(opened);
  noteSaved();
  document.body.classList.toggle("blind", blind);
  byId("markup").disabled = blind;
  if (blind) return candidates.list([{ print, blind }], opened.file, "The first conclusion and the score are hidden.");

  const conclusions = held.conclusions.filter((one) => one.mark === filed.mark);
  showHistory(conclusions);
  const hits = held.hits.filter((one) => one.mark === filed.mark);
  const concluded = conclusions.filter((one) => one.print).map((one) => ({ ...one, blind, decision: one.conclusion }));
  const listed = [...new Map([...hits, ...concluded].map((one) => [one.print, one])).values()];
  const first = Math.max(listed.findIndex((one) => one.print === print), 0);
  return listed.length ? candidates.list(listed, opened.file, `The prints in ${held.case}.`, first) : described;
}

function useOutline() {
  const { markup } = bench;
  if (markup.corners.length < 3) throw new Error("An outline needs three corners. Place them with the Outline tool.");
  return read(markup, markup.corners);
}

async function useRuler(length) {
  const { markup } = bench;
  byId("mark-ppi").value = "";
  await read(markup, markup.region, [...markup.ruler.flat(), length].join());
  return `The ruler gives ${markup.view.ppi} ppi.`;
}

function finished() {
  if (bench.markup.corners.length) throw new Error('An outline is unfinished. Press "Use outline", or undo it.');
  return bench.markup;
}

const asFile = () => ({ print: finished().file, ...bench.markup.fields(stated()) });
const terms = () => ({ unsolved: byId("among").value, where: lines("where") });
const forCase = () => ({ case: byId("case").value.slice(0, LONGEST_CASE) }); // for the audit log
const stem = () => bench.markup.file.name.replace(/\.\w+$/, "");

async function seek(path, fields) {
  const before = edits;
  const probe = await finished().probe(stated());
  const found = await askJson(path, { probe, ...fields, ...forCase() });
  if (edits !== before) throw new Error("The mark changed during the search. Search again.");
  const others = found.candidates.filter((one) => one.print !== bench.markup.filed?.mark);
  return { found: { searched: found.candidates.length, ...found, candidates: others }, probe, count: found.candidates.length };
}

async function search(top, more = false) {
  const { found, probe, count } = await seek("v1/search", { top, ...terms() });
  if (more) candidates.extend(found.candidates);
  const said = more ? `There are ${counted(count, "candidate")}.` : await candidates.list(found.candidates, probe, verdictOf(found));
  byId("more").hidden = count < top;
  byId("more").onclick = () => work("Searching", () => search(top + MORE, true));
  return said;
}

async function compareWith(identity) {
  const { found, probe } = await seek(`${pathOf("identities", identity)}/candidates`);
  return candidates.list(found.candidates, probe, verdictOf(found));
}

async function saveReport() {
  const { print: probe, ...fields } = asFile();
  const top = Math.max(candidates.listed.length, MORE);
  download(await (await ask("v1/report", { probe, ...fields, ...terms(), ...forCase(), top })).blob(), `${stem()}-report.html`);
  return "The report is saved.";
}

async function saveEfs() {
  const image = Boolean(bench.markup.layers.image) && !bench.markup.reopened;
  download(await (await ask("v1/convert", { ...asFile(), to: "efs", image })).blob(), `${stem()}.an2`);
  return "The markup is saved.";
}

async function file(name) {
  const { markup } = bench;
  const [before, view] = [state(), currentView()];
  const replaces = markup.reopened ? markup.filed.mark : null;
  const done = await askJson(`${pathOf("cases", name)}/marks`, { ...asFile(), ...view, replaces });
  markup.filed = { case: done.case, mark: done.mark };
  saved = { state: before, view: JSON.stringify(view) };
  await showGallery();
  const links = done.hits.map((hit) => ` It fits the unsolved mark ${hit.identity} (${hit.decision}).`).join("");
  return `It is filed as ${done.case}, mark ${done.mark}.${links}`;
}

const reading = (job) => work("Reading the mark", job);
const opening = (job) => mayLeaveMark() && reading(job);
const comparing = (doing, job) => mayLeave(concluding.unsaved) && work(doing, job);
const submitted = (form, job) =>
  (byId(form).onsubmit = (event) => {
    event.preventDefault();
    job();
  });
const startAgain = () => (opened.reopened ? reopen(opened.filed) : open(opened.file, opened.number));

byId("mark-file").onchange = ({ target }) => {
  const [chosen] = target.files;
  target.value = "";
  if (chosen) opening(() => open(chosen));
};
byId("mark-number").onchange = ({ target }) => {
  const number = target.value;
  if (mayLeaveMark()) reading(() => open(opened.file, number));
  else target.value = opened.number;
};
byId("is-mark").onchange = () => reading(() => opened && read(opened));
byId("mark-ppi").onchange = () => reading(() => opened && read(opened, opened.region, null));
byId("afresh").onchange = ({ target }) => (mayLeaveMark() ? reading(startAgain) : (target.checked = !target.checked));
byId("reset").onclick = () => opening(startAgain);
byId("sample").onclick = () =>
  opening(async () => open(new File([await (await ask("v1/sample")).blob()], "synthetic mark.png")));
byId("search-view").addEventListener("change", () => byId("panes").classList.toggle("marking", tool() !== "move"));
byId("apply-outline").onclick = () => work("Reading inside the outline", useOutline);
submitted("ruler-row", () => work("Reading at the ruler's scale", () => useRuler(byId("ruler-length").value)));
byId("orientation").onchange = ({ target: { value } }) =>
  edit((markup) => markup.change({ orientation: value ? [Number(value)] : null }));
byId("undo").onclick = () => edit((markup) => markup.undo());
byId("checked").onchange = byId("mark-position").onchange = () => bench.markup && say(changed());
byId("search").onclick = () => comparing("Searching", () => search(MORE));
submitted("person-form", () => comparing("Comparing", () => compareWith(byId("person").value)));
byId("save-report").onclick = () => work("Writing the report", saveReport);
byId("save-efs").onclick = () => work("Writing the markup", saveEfs);
submitted("file-form", () => work("Filing the mark", () => file(byId("case").value)));
byId("panes").onkeydown = (event) => {
  const action = {
    n: () => candidates.step(1),
    p: () => candidates.step(-1),
    "[": () => edit((markup) => markup.turnLast(1)),
    "]": () => edit((markup) => markup.turnLast(-1)),
    backspace: () => edit((markup) => markup.undo()),
  }[event.key.toLowerCase()];
  if (!event.metaKey && (!event.ctrlKey || event.altKey)) action?.();
};
