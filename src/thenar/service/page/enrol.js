// The view in which one person's prints are judged, checked and enrolled.

import { askJson, byId, counted, element, lines, pathOf, scoreOf, showGallery, work } from "./api.js";
import * as draw from "./drawing.js";
import { Layers, pictureFrom } from "./layers.js";
import { Camera, Pane } from "./pane.js";
import { guard, mayLeave } from "./unsaved.js";

const VERDICTS = {
  good: "Good: it should match its mates.",
  usable: "Usable: it may miss a small or poor mate.",
  recapture: "Recapture: it may well miss any mate, so take it again.",
};

const camera = new Camera();
let uploads = [];
let shown = null;

new Pane(byId("new-print"), camera, (context, unit) => {
  if (!shown) return;
  draw.drawGround(context, unit, shown, { image: true, skin: true });
  draw.drawMinutiae(context, unit, shown.minutiae, draw.BLUE, 3);
});
guard(() => uploads.length > 0);

// One file, with its row in the list.
class Upload {
  view = null; // until it has been read

  constructor(file) {
    this.file = file;
    this.row = byId("upload").content.firstElementChild.cloneNode(true);
    this.part("name").textContent = file.name;
    this.part("position").append(...[...byId("mark-position").options].map((one) => one.cloneNode(true)));
    this.part("name").onclick = () => work("Fetching the print", () => this.show());
    this.part("ppi").onchange = this.part("number").onchange = () => work("Reading the print", () => this.read());
    this.part("leave-out").onclick = () => this.leave();
    this.part("anyway").onclick = () => work("Enrolling", () => enrol([this], false));
  }

  part(name) {
    return this.row.querySelector(`[data-part=${name}]`);
  }

  get options() {
    return { print: this.file, ppi: this.part("ppi").value, number: this.part("number").value };
  }

  // A file that holds a mark is not enrolled whole, since the mark may be somebody else's.
  offer(prints) {
    const whole = prints.some((one) => one.mark) ? [] : [new Option(`all ${prints.length}`, "")];
    const each = prints.map((one) => new Option(`${one.number}: ${one.label}${one.mark ? ", a mark" : ""}`, one.number));
    this.part("number").replaceChildren(...whole, ...each);
    this.part("number").value = whole.length ? "" : (prints.find((one) => !one.mark) ?? prints[0]).number;
    this.part("number").parentElement.hidden = prints.length < 2;
  }

  async read() {
    const { options } = this;
    const view = await askJson("v1/view", options).catch((error) => ({ error }));
    if (view.prints && !this.part("number").length) this.offer(view.prints);
    if (options.number !== this.options.number) return this.read();
    this.view = view;
    const judged = view.error ? [] : [`${VERDICTS[view.verdict]} Its quality is ${view.quality || "unknown"}.`];
    this.tell(view.error ? [view.error.message] : [...judged, ...view.reasons]);
    return view.prints ? this.show() : "";
  }

  async show() {
    const { view, file } = this;
    if (!view?.prints) return "";
    const number = view.prints.length > 1 ? view.number : null;
    shown = await Layers.load(view.layers, view.has_image ? await pictureFrom("v1/pixels", { print: file, number }) : null);
    camera.bounds = shown.bounds;
    camera.fit();
    const several = number ? `, print ${number} of ${view.prints.length}` : "";
    const read = view.error ? "not read" : `${counted(view.minutiae, "minutia", "minutiae")} at ${view.ppi} ppi (${view.ppi_source})`;
    byId("new-print-caption").textContent = `${file.name}${several}: ${read}`;
    return `${counted(uploads.length, "file")} read, and not yet enrolled.`;
  }

  tell(findings) {
    this.part("findings").replaceChildren(...findings.map((text) => element("li", text)));
  }

  leave() {
    uploads = uploads.filter((one) => one !== this);
    this.row.remove();
    if (!uploads.length) startAfresh();
  }
}

// So that nothing of one person's is stored with the next.
function startAfresh() {
  uploads = [];
  shown = null;
  byId("uploads").replaceChildren();
  byId("enrol-form").reset();
  byId("new-print-caption").textContent = "No print is open.";
  camera.redraw();
}

function conflictInWords(one) {
  const held = `print ${one.print} of ${one.identity} (${scoreOf(one)})`;
  if (one.reason === "another identity") return `Held back: it is already someone else's, as it matches ${held}.`;
  return `Held back: it should match this person's own ${held}, and does not.`;
}

async function enrol(chosen, check) {
  if (!chosen.length) throw new Error("Open a print first.");
  const identity = byId("identity").value;
  if (!identity.trim()) throw new Error("Give the person's identity.");
  const shared = { meta: lines("meta"), keep_images: byId("keep-image").checked, check };
  let count = 0;
  for (const upload of chosen) {
    const fields = { ...upload.options, position: upload.part("position").value, ...shared };
    const failed = (error) => ({ failures: [error.message], conflicts: [] });
    const done = await askJson(`${pathOf("identities", identity)}/prints`, fields).catch(failed);
    upload.part("anyway").hidden = !done.conflicts.length;
    if (done.conflicts.length || !done.hits) {
      upload.tell([...done.conflicts.map(conflictInWords), ...done.failures]);
      continue;
    }
    count += done.enrolled + done.replaced;
    const findings = [
      ...done.hits.map((hit) => `${hit.probe} fits the unsolved mark ${hit.identity}: ${hit.decision}, ${scoreOf(hit)}.`),
      ...done.recapture.map((poor) => `Take ${poor.name} again: ${poor.reasons.join("; ")}.`),
      ...(done.present ? [`${identity} had ${counted(done.present, "print")} of ${upload.file.name} already.`] : []),
      ...done.left_out,
      ...done.failures,
    ];
    byId("findings").append(...findings.map((text) => element("li", text)));
    upload.leave();
  }
  await showGallery();
  const left = uploads.length ? ` ${counted(uploads.length, "file")} could not be enrolled.` : "";
  return `Enrolled ${counted(count, "print")} as ${identity}.${left}`;
}

byId("print-file").onchange = ({ target }) => {
  if (!uploads.length) byId("findings").replaceChildren();
  for (const file of target.files) {
    const upload = new Upload(file);
    uploads.push(upload);
    byId("uploads").append(upload.row);
    work(`Reading ${file.name}`, () => upload.read());
  }
  target.value = "";
};
byId("next-person").onclick = () => mayLeave(uploads.length) && startAfresh();
byId("enrol-form").onsubmit = (event) => {
  event.preventDefault();
  work("Checking and enrolling", () => enrol([...uploads], true));
};
