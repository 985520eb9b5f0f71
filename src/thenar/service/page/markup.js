// A mark, with what the examiner has done to it. Until it is filed, each request says it all.

import { ask, askJson } from "./api.js";
import { Layers, nearest, pictureFrom } from "./layers.js";

const SAME_PLACE = 5; // px, within which a minutia that is read again is the one that was deleted
const TURN_STEP = Math.PI / 18;

export class Markup {
  options = {}; // as the mark was last read
  region = [];
  corners = []; // of an outline that is being drawn
  ruler = []; // up to two points, in the source's pixels
  orientation = null; // degrees counter-clockwise from fingers up, and perhaps within how many
  added = [];
  deleted = [];
  undoing = [];
  filed = null; // its case and its number, once it has them
  reopened = false; // whether `file` is the template of a filed mark

  // `number` says which print of the file, where it holds several.
  constructor(file, number = null) {
    this.file = file;
    this.number = number;
  }

  static async reopen(filed, name) {
    const stored = await askJson(`v1/prints/${filed.mark}`);
    const image = stored.has_image ? await pictureFrom(`v1/prints/${filed.mark}/pixels`) : null;
    const layers = await Layers.load(stored.layers, image, name);
    const view = { ppi: layers.ppi, ppi_source: "as filed", zoom: [1 / layers.scale], prints: [] };
    const { orientation, outline: region } = layers;
    return Object.assign(new Markup(layers.template), { filed, reopened: true, layers, view, orientation, region });
  }

  // Edits are kept in the layers' pixels, so they are moved when another resolution changes those.
  async read(options, region = this.region) {
    const wanted = { ...options, region: region.map((corner) => this.asStored(corner)).join(" ") };
    const view = await askJson("v1/view", { print: this.file, number: this.number, ...wanted });
    this.number = view.prints.length > 1 ? view.number : null;
    const source = { print: this.file, number: this.number };
    const image = this.layers?.image ?? (view.has_image ? await pictureFrom("v1/pixels", source) : null);
    const layers = await Layers.load(view.layers, image, this.file.name);
    const moved = (points) => points.map((one) => [...layers.fromSource(this.layers.toSource(one)), ...one.slice(2)]);
    const again = moved(this.deleted).map((point) => nearest(layers.minutiae, point));
    this.undoing = region === this.region ? [] : [...this.undoing, { ...this }]; // a new outline can be undone
    if (!region.length) this.unoutlined = layers.minutiae.length;
    Object.assign(this, {
      view,
      layers,
      options: { ...wanted, number: this.number },
      region: moved(region),
      added: moved(this.added),
      deleted: [...new Set(again.filter((one) => one.distance < SAME_PLACE).map((one) => one.minutia))],
      corners: [],
      orientation: this.orientation ?? layers.orientation ?? null,
    });
  }

  get kept() {
    return this.layers.minutiae.filter((minutia) => !this.deleted.includes(minutia));
  }

  // Those that a person added, now or before it was filed.
  get placed() {
    const earlier = this.layers.placed.map((index) => this.layers.minutiae[index]);
    return [...earlier.filter((minutia) => !this.deleted.includes(minutia)), ...this.added];
  }

  // An outline leaves out those of a file's own minutiae that lie beyond it.
  get leftOut() {
    return this.deleted.length + (this.view.imported ? this.unoutlined - this.layers.minutiae.length : 0);
  }

  // An outline lies on the pixels as they are stored, which need not be square and may be flipped.
  asStored([x, y]) {
    const [across, down] = this.view.zoom;
    const right = (x + 0.5) * across;
    const { flipped_width: width } = this.view;
    return [(width ? width - right : right) - 0.5, (y + 0.5) * down - 0.5].map((value) => value.toFixed(1));
  }

  // The fields that apply to the template as it was read.
  edits({ checked, position }) {
    const inSource = (minutia) => this.layers.toSource(minutia).map((value) => value.toFixed(1));
    return {
      deleted: this.deleted.map((minutia) => this.layers.minutiae.indexOf(minutia)).join(" "),
      added: this.added.map((minutia) => [...inSource(minutia), minutia[2].toFixed(3)]).join(" "),
      orientation: this.orientation?.join() ?? null,
      checked,
      position,
    };
  }

  // And those that apply to its file.
  fields(stated) {
    const flipped = this.view.flipped_width && this.orientation?.with(0, -this.orientation[0]).join();
    return { ...this.options, ...this.edits(stated), ...(flipped && { orientation: flipped }) };
  }

  async probe(stated) {
    const edited = await ask("v1/extract", { print: this.layers.template, ...this.edits(stated) });
    return new File([await edited.blob()], this.file.name);
  }

  addCorner(point) {
    this.change({ corners: [...this.corners, point] });
  }

  addRulerPoint(point) {
    const measured = this.layers.toSource(point).map((value) => Number(value.toFixed(1)));
    this.change({ ruler: this.ruler.length === 1 ? [...this.ruler, measured] : [measured] });
  }

  // The arrow points to the fingertips.
  pointArrow([x, y], [toX, toY]) {
    this.change({ orientation: [Math.round((Math.atan2(x - toX, y - toY) * 180) / Math.PI)] });
  }

  // With no direction, it takes that of its nearest neighbour, which mostly lies along the same ridges.
  add(point, direction = nearest(this.kept, point).minutia?.[2] ?? 0) {
    const [x, y] = point;
    const [width, height] = this.layers.image ? this.layers.whole[1] : [Infinity, Infinity];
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

  change(changed) {
    this.undoing.push(Object.fromEntries(Object.keys(changed).map((name) => [name, this[name]])));
    Object.assign(this, changed);
  }

  undo() {
    Object.assign(this, this.undoing.pop(), { undoing: this.undoing, filed: this.filed });
  }
}
