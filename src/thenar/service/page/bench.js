// The mark and a candidate, side by side or overlaid. Both are drawn in the mark's frame.

import { currentView } from "./adjustments.js";
import { byId, work } from "./api.js";
import * as draw from "./drawing.js";
import { drawLabels } from "./labels.js";
import { Camera, Pane } from "./pane.js";

const LAYERS = ["image", "skin", "ridges", "minutiae"];

export class Bench {
  camera = new Camera();
  markup = null;
  pairing = null;

  // `tools` are for the mark's pane and the print's.
  constructor(tools) {
    new Pane(byId("mark"), this.camera, (...canvas) => this.paintMark(...canvas), tools[0]);
    new Pane(byId("print"), this.camera, (...canvas) => this.paintPrint(...canvas), tools[1]);
    for (const id of [...LAYERS.map((layer) => `show-${layer}`), "overlay", "blend", "adjustments"])
      byId(id).addEventListener("input", () => this.redraw());
    byId("zoom-in").onclick = () => this.camera.zoomBy(1);
    byId("zoom-out").onclick = () => this.camera.zoomBy(-1);
    byId("zoom-fit").onclick = () => this.camera.fit();
    byId("zoom-own").onclick = () => this.markup && this.camera.zoomTo(1 / this.markup.layers.scale);
  }

  get show() {
    return Object.fromEntries(LAYERS.map((layer) => [layer, byId(`show-${layer}`).checked]));
  }

  compareWith(pairing) {
    const first = !this.pairing;
    this.pairing = pairing;
    this.redraw();
    if (!first) return;
    this.camera.bounds = this.markup.layers.bounds;
    this.camera.fit();
  }

  redraw() {
    const compared = Boolean(this.pairing);
    const overlaid = compared && byId("overlay").checked;
    byId("overlay").disabled = !compared;
    byId("blend").hidden = !overlaid;
    byId("print-pane").hidden = !compared || overlaid;
    byId("bench").classList.toggle("compared", compared);
    const { rotation, mirror } = currentView();
    Object.assign(this.camera, { rotation, mirror }).redraw();
    const lacking = [this.markup?.layers, this.pairing?.layers].filter((one) => one?.has_ridges && !one.ridges);
    if (this.show.ridges && lacking.length) work("Fetching the ridges", () => this.loadRidges(lacking));
  }

  async loadRidges(lacking) {
    for (const layers of lacking) await layers.loadRidges();
    this.camera.redraw();
    return "The ridges are shown as they were read.";
  }

  paintMark(context, unit) {
    const { markup, pairing, show } = this;
    if (!markup) return;
    const { layers } = markup;
    draw.drawGround(context, unit, layers, show, currentView());
    if (pairing && byId("overlay").checked) {
      context.globalAlpha = Number(byId("blend").value);
      this.paintPrintGround(context, unit);
      context.globalAlpha = 1;
      if (show.minutiae) draw.drawMinutiae(context, unit, pairing.standing(1), draw.PURPLE);
    }
    draw.drawOutline(context, unit, markup.region, true);
    draw.drawOutline(context, unit, markup.corners, false);
    draw.drawOutline(context, unit, markup.ruler.map((point) => layers.fromSource(point)), false, draw.ORANGE);
    if (markup.orientation) draw.drawArrow(context, unit, layers.bounds, markup.orientation[0]);
    if (pairing) return this.paintPairs(context, unit, 0);
    if (!show.minutiae) return;
    draw.drawMinutiae(context, unit, markup.kept, draw.BLUE);
    draw.drawMinutiae(context, unit, markup.placed, draw.PURPLE, 5);
  }

  paintPrint(context, unit) {
    if (!this.pairing) return;
    this.paintPrintGround(context, unit);
    this.paintPairs(context, unit, 1);
  }

  paintPrintGround(context, unit) {
    const { a, b, c, d, e, f } = this.pairing.back;
    context.save();
    context.transform(a, b, c, d, e, f);
    draw.drawGround(context, unit, this.pairing.layers, { ...this.show, skin: false });
    context.restore();
  }

  paintPairs(context, unit, side) {
    if (!this.show.minutiae) return;
    const { pairing } = this;
    const taken = new Set(pairing.pairs.map((pair) => pair[side]));
    const started = pairing.started?.side === side ? [pairing.started.point] : [];
    draw.drawMinutiae(context, unit, pairing.sides[side].filter((one) => !taken.has(one)), draw.BLUE, 3);
    draw.drawMinutiae(context, unit, pairing.standing(side), draw.ORANGE, 5);
    draw.drawCrosses(context, unit, [...pairing.rejected].map((k) => pairing.pairs[k][side]));
    draw.drawSquares(context, unit, [...pairing.added.map((pair) => pair[side]), ...started]);
    drawLabels(context, pairing.labels(side));
  }
}
