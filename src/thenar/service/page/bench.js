// The mark and a candidate, side by side or overlaid. Both are drawn in the mark's frame.

import { byId } from "./api.js";
import * as draw from "./drawing.js";
import { Camera, Pane } from "./pane.js";

const LAYERS = ["image", "skin", "ridges", "minutiae"];

export class Bench {
  camera = new Camera();
  markup = null;
  fit = null;

  constructor(tool) {
    new Pane(byId("mark"), this.camera, (...canvas) => this.paintMark(...canvas), tool);
    new Pane(byId("print"), this.camera, (...canvas) => this.paintPrint(...canvas));
    for (const id of [...LAYERS.map((layer) => `show-${layer}`), "overlay", "blend"])
      byId(id).addEventListener("input", () => this.redraw());
    byId("zoom-in").onclick = () => this.camera.zoomBy(1);
    byId("zoom-out").onclick = () => this.camera.zoomBy(-1);
    byId("zoom-fit").onclick = () => this.camera.fit();
  }

  get show() {
    return Object.fromEntries(LAYERS.map((layer) => [layer, byId(`show-${layer}`).checked]));
  }

  // Where no minutiae paired, the middle of the print is laid on that of the mark.
  async compareWith(fit) {
    const layers = await draw.loadLayers(fit.layers);
    const middle = ({ bounds }, axis) => (bounds[0][axis] + bounds[1][axis]) / 2;
    const shift = (axis) => middle(layers, axis) - middle(this.markup.layers, axis);
    const [[a, c, e], [b, d, f]] = fit.matrix ?? [[1, 0, shift(0)], [0, 1, shift(1)]];
    const back = new DOMMatrix([a, b, c, d, e, f]).inverse();
    const first = !this.fit;
    this.fit = { ...fit, layers, back, sides: [fit.probe_minutiae, draw.carried(layers.minutiae, back)] };
    this.redraw();
    if (first) this.camera.fit();
  }

  redraw() {
    const overlaid = Boolean(this.fit) && byId("overlay").checked;
    byId("overlay").disabled = !this.fit;
    byId("blend").hidden = !overlaid;
    byId("print-pane").hidden = !this.fit || overlaid;
    byId("bench").classList.toggle("compared", Boolean(this.fit));
    this.camera.redraw();
  }

  paintMark(context, unit) {
    const { markup, show } = this;
    if (!markup) return;
    draw.drawGround(context, unit, markup.layers, show);
    if (this.fit && byId("overlay").checked) {
      this.paintPrintGround(context, unit, Number(byId("blend").value));
      if (show.minutiae) draw.drawMinutiae(context, unit, this.paired(1), draw.PURPLE);
    }
    draw.drawOutline(context, unit, markup.region, true);
    draw.drawOutline(context, unit, markup.corners, false);
    if (this.fit) return this.paintPairs(context, unit, 0);
    if (!show.minutiae) return;
    draw.drawMinutiae(context, unit, markup.kept, draw.BLUE);
    draw.drawMinutiae(context, unit, markup.added, draw.PURPLE, 5);
  }

  paintPrint(context, unit) {
    if (!this.fit) return;
    this.paintPrintGround(context, unit, 1);
    this.paintPairs(context, unit, 1);
  }

  paintPrintGround(context, unit, opacity) {
    const { a, b, c, d, e, f } = this.fit.back;
    context.save();
    context.transform(a, b, c, d, e, f);
    draw.drawGround(context, unit, this.fit.layers, { ...this.show, skin: false }, opacity);
    context.restore();
  }

  paired(side) {
    return this.fit.pairs.map((pair) => this.fit.sides[side][pair[side]]);
  }

  paintPairs(context, unit, side) {
    if (!this.show.minutiae) return;
    const paired = this.paired(side);
    const taken = new Set(paired);
    draw.drawMinutiae(context, unit, this.fit.sides[side].filter((one) => !taken.has(one)), draw.BLUE, 3);
    draw.drawMinutiae(context, unit, paired, draw.ORANGE, 5);
    draw.drawNumbers(context, unit, this.fit.numbered.map((k) => paired[k]));
  }
}
