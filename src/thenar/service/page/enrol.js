// The view in which a print is judged and enrolled.

import { askJson, byId, counted, element, lines, printsPath, scoreOf, showGallery, work } from "./api.js";
import * as draw from "./drawing.js";
import { Camera, Pane } from "./pane.js";

const VERDICTS = {
  good: "Good: it should match its mates.",
  usable: "Usable: it may miss a small or poor mate.",
  recapture: "Recapture: it may well miss any mate, so take it again.",
};

const camera = new Camera();
let opened = null;

new Pane(byId("new-print"), camera, (context, unit) => {
  if (!opened) return;
  draw.drawGround(context, unit, opened.layers, { image: true, skin: true });
  draw.drawMinutiae(context, unit, opened.layers.minutiae, draw.BLUE, 3);
});

function list(findings) {
  byId("findings").replaceChildren(...findings.map((text) => element("li", text)));
}

// A file that holds a mark is not enrolled whole, since the mark may be somebody else's.
function offer(prints) {
  const whole = prints.some((one) => one.mark) ? [] : [new Option(`all ${prints.length}`, "")];
  const each = prints.map((one) => new Option(`${one.number}: ${one.label}${one.mark ? ", a mark" : ""}`, one.number));
  byId("print-number").replaceChildren(...whole, ...each);
  byId("print-number").value = whole.length ? "" : (prints.find((one) => !one.mark) ?? prints[0]).number;
  byId("print-number-row").hidden = prints.length < 2;
}

async function read(file, isNew) {
  opened = null;
  byId("print-verdict").textContent = byId("new-print-caption").textContent = "";
  list([]);
  camera.redraw();
  if (isNew) {
    byId("print-ppi").value = byId("position").value = "";
    offer([{ number: 1 }]);
  }
  const options = { print: file, ppi: byId("print-ppi").value, number: byId("print-number").value };
  const view = await askJson("v1/view", options);
  if (isNew) offer(view.prints);
  if (options.number !== byId("print-number").value) return read(file, false);
  opened = { options, layers: await draw.loadLayers(view.layers) };
  camera.bounds = opened.layers.bounds;
  camera.fit();
  if (view.error) throw new Error(view.error.message);
  const several = view.prints.length > 1 ? `, print ${view.number} of ${view.prints.length}` : "";
  const minutiae = counted(view.minutiae, "minutia", "minutiae");
  const resolution = `${view.ppi} ppi (${view.ppi_source})`;
  byId("new-print-caption").textContent = `${file.name}${several}: ${minutiae} at ${resolution}`;
  byId("print-verdict").textContent = `${VERDICTS[view.verdict]} Its quality is ${view.quality || "unknown"}.`;
  list(view.reasons);
  return "The print is read, and not yet enrolled.";
}

function reread(isNew) {
  const [file] = byId("print-file").files;
  if (file) work("Reading the print", () => read(file, isNew));
}

async function enrol(identity, fields) {
  if (!opened) throw new Error("Open a print first.");
  const done = await askJson(printsPath(identity), { ...opened.options, ...fields });
  list([
    ...done.hits.map((hit) => `It fits the unsolved mark ${hit.identity}: ${hit.decision}, ${scoreOf(hit)}.`),
    ...done.recapture.map((poor) => `Take ${poor.name} again: ${poor.reasons.join("; ")}.`),
    ...done.left_out,
    ...done.failures,
  ]);
  await showGallery();
  const count = done.enrolled + done.replaced;
  return count ? `Enrolled ${counted(count, "print")} as ${identity}.` : `${identity} has this print already.`;
}

byId("print-file").onchange = () => reread(true);
byId("print-ppi").onchange = byId("print-number").onchange = () => reread(false);
byId("enrol-form").onsubmit = (event) => {
  event.preventDefault();
  const identity = byId("identity").value;
  const fields = { position: byId("position").value, meta: lines("meta"), keep_images: byId("keep-image").checked };
  work("Enrolling", () => enrol(identity, fields));
};
