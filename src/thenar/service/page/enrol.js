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

function openPrint(file) {
  work("Reading the print", async () => {
    opened = null;
    byId("print-verdict").textContent = byId("new-print-caption").textContent = "";
    list([]);
    camera.redraw();
    const view = await askJson("v1/view", { print: file, ppi: byId("print-ppi").value });
    opened = { file, layers: await draw.loadLayers(view.layers) };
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
  });
}

async function enrol() {
  if (!opened) throw new Error("Open a print first.");
  const identity = byId("identity").value;
  const done = await askJson(printsPath(identity), {
    print: opened.file,
    ppi: byId("print-ppi").value,
    position: byId("position").value,
    meta: lines("meta"),
    keep_images: byId("keep-image").checked,
  });
  list([
    ...done.hits.map((hit) => `It fits the unsolved mark ${hit.identity}: ${hit.decision}, ${scoreOf(hit)}.`),
    ...done.recapture.map((poor) => `Take ${poor.name} again: ${poor.reasons.join("; ")}.`),
    ...done.failures,
  ]);
  await showGallery();
  const count = done.enrolled + done.replaced;
  return count ? `Enrolled ${counted(count, "print")} as ${identity}.` : `${identity} has this print already.`;
}

byId("print-file").onchange = ({ target }) => {
  if (target.files.length) openPrint(target.files[0]);
};
byId("print-ppi").onchange = () => {
  if (opened) openPrint(opened.file);
};
byId("enrol-form").onsubmit = (event) => {
  event.preventDefault();
  work("Enrolling", enrol);
};
