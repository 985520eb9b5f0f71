// A mark, with what the examiner has done to it. The service keeps none of this, so each request says it all.

import { askJson } from "./api.js";
import { loadLayers } from "./drawing.js";

const SAME_PLACE = 5; // px, within which a minutia that is read again is the one that was deleted
const TURN_STEP = Math.PI / 18;

function nearest(minutiae, [x, y]) {
  const distances = minutiae.map((minutia) => Math.hypot(minutia[0] - x, minutia[1] - y));
  const distance = Math.min(...distances);
  return { minutia: minutiae[distances.indexOf(distance)], distance };
}

export class Markup {
  options = {}; // as the mark was last read
  region = [];
  corners = []; // of an outline that is being drawn
  added = [];
  deleted = [];
  undoing = [];

  // `number` says which print of the file, where it holds several.
  constructor(file, number = null) {
    this.file = file;
    this.number = number;
  }

  // Edits are kept in the layers' pixels, so they are moved when another resolution changes those.
  async read(options, region = this.region) {
    const wanted = { ...options, region: region.map((corner) => this.inSource(corner)).join(" ") };
    const view = await askJson("v1/view", { print: this.file, number: this.number, ...wanted });
    const factor = (this.view?.zoom[0] ?? view.zoom[0]) / view.zoom[0];
    const scaled = (value) => (value + 0.5) * factor - 0.5;
    const moved = (points) => points.map(([x, y, ...rest]) => [scaled(x), scaled(y), ...rest]);
    const layers = await loadLayers(view.layers);
    this.undoing = region === this.region ? [] : [...this.undoing, { ...this }]; // a new outline can be undone
    if (!region.length) this.unoutlined = layers.minutiae.length;
    this.layers = layers;
    this.view = view;
    this.number = view.prints.length > 1 ? view.number : null;
    this.options = { ...wanted, number: this.number };
    this.region = moved(region);
    this.added = moved(this.added);
    const again = moved(this.deleted).map((point) => nearest(this.layers.minutiae, point));
    this.deleted = [...new Set(again.filter((one) => one.distance < SAME_PLACE).map((one) => one.minutia))];
    this.corners = [];
  }

  get kept() {
    return this.layers.minutiae.filter((minutia) => !this.deleted.includes(minutia));
  }

  // An outline leaves out those of a file's own minutiae that lie beyond it.
  get leftOut() {
    return this.deleted.length + (this.view.imported ? this.unoutlined - this.layers.minutiae.length : 0);
  }

  // An outline lies on the pixels as they are stored, and a minutia on them once they are square.
  inSource([x, y], [across, down] = this.view.zoom) {
    return [(x + 0.5) * across - 0.5, (y + 0.5) * down - 0.5].map((value) => value.toFixed(1));
  }

  fields(checked) {
    const square = [this.view.zoom[0], this.view.zoom[0]];
    return {
      ...this.options,
      deleted: this.deleted.map((minutia) => this.layers.minutiae.indexOf(minutia)).join(" "),
      added: this.added.map((minutia) => [...this.inSource(minutia, square), minutia[2].toFixed(3)]).join(" "),
      checked,
    };
  }

  addCorner(point) {
    this.change({ corners: [...this.corners, point] });
  }

  // With no direction, it takes that of its nearest neighbour, which mostly lies along the same ridges.
  add(point, direction = nearest(this.kept, point).minutia?.[2] ?? 0) {
    const [x, y] = point;
    const { width, height } = this.layers.image ?? { width: Infinity, height: Infinity };
    if (x >= 0 && y >= 0 && x < width - 1 && y < height - 1) this.change({ added: [...this.added, [x, y, direction]] });
  }

  turnLast(steps) {
    const last = this.added.at(-1);
    if (last) this.change({ added: this.added.with(-1, last.with(2, last[2] + steps * TURN_STEP)) });
  }

  delete(point, reach) {
    const { minutia, distance } = nearest([...this.kept, ...this.added], point);
    if (distance > reach) return;
    if (this.added.includes(minutia)) this.change({ added: this.added.filter((one) => one !== minutia) });
    else this.change({ deleted: [...this.deleted, minutia] });
  }

  change(lists) {
    this.undoing.push({ corners: this.corners, added: this.added, deleted: this.deleted });
    Object.assign(this, lists);
  }

  undo() {
    Object.assign(this, this.undoing.pop(), { undoing: this.undoing });
  }
}
