// One candidate laid on the mark, with the pairs that the matcher found and those that the examiner changed.

import { askJson } from "./api.js";
import { carried } from "./drawing.js";
import { Layers, nearest, pictureFrom } from "./layers.js";

const SAME_POINT = 1; // px

export class Pairing {
  rejected = new Set(); // places in `pairs`
  added = []; // each is a point in the mark and one in the print, both in the mark's frame
  started = null; // the side and the point of a pair that lacks its other half
  changed = false;

  static async load(number, probe, markLayers, blind) {
    const fit = await askJson(`v1/prints/${number}/fit`, { probe, blind });
    const image = fit.has_image ? await pictureFrom(`v1/prints/${number}/pixels`) : null;
    const layers = await Layers.load(fit.layers, image);
    return Object.assign(new Pairing(), { number, probe, blind, fit, layers, markLayers }).lay(fit.matrix);
  }

  lay([[a, c, e], [b, d, f]]) {
    const onto = new DOMMatrix([a, b, c, d, e, f]);
    const back = onto.inverse();
    const moved = (point) => carried([[...point, 0]], back.multiply(this.onto))[0].slice(0, 2);
    const sides = [this.fit.probe_minutiae, carried(this.layers.minutiae, back)];
    const pairs = (this.fit.pairs ?? []).map((pair) => pair.map((index, side) => sides[side][index]));
    const added = this.added.map(([inMark, inPrint]) => [inMark, moved(inPrint)]);
    if (this.started?.side) this.started.point = moved(this.started.point);
    return Object.assign(this, { onto, back, sides, pairs, added });
  }

  // The examiner's pairs may lie elsewhere than the matcher laid the prints.
  async layAgain() {
    const { number, probe, blind } = this;
    this.lay((await askJson(`v1/prints/${number}/fit`, { probe, blind, pairs: this.fields().added })).matrix);
  }

  standing(side) {
    return this.pairs.filter((_, k) => !this.rejected.has(k)).map((pair) => pair[side]);
  }

  labels(side) {
    const numbered = (this.fit.numbered ?? []).filter((k) => !this.rejected.has(k));
    return [
      ...numbered.map((k, place) => [place + 1, this.pairs[k][side]]),
      ...this.added.map((pair, place) => [`E${place + 1}`, pair[side]]),
    ];
  }

  // A pair is a click on each side. One near a minutia takes that.
  pair(side, point, reach) {
    const { minutia, distance } = nearest(this.sides[side], point);
    const chosen = distance <= reach ? minutia.slice(0, 2) : point;
    if (this.started?.side !== 1 - side) return void (this.started = { side, point: chosen });
    this.added.push(side ? [this.started.point, chosen] : [chosen, this.started.point]);
    this.started = null;
    this.changed = true;
  }

  // It takes an examiner's pair away, and rejects one of the matcher's or takes it back.
  reject(side, point, reach) {
    const { index, distance } = nearest([...this.added, ...this.pairs].map((pair) => pair[side]), point);
    if (distance > reach) return;
    const place = index - this.added.length;
    if (place < 0) this.added.splice(index, 1);
    else if (!this.rejected.delete(place)) this.rejected.add(place);
    this.changed = true;
  }

  fields() {
    const inSources = ([inMark, inPrint]) => [
      ...this.markLayers.toSource(inMark),
      ...this.layers.toSource(carried([[...inPrint, 0]], this.onto)[0]),
    ];
    return {
      rejected: [...this.rejected].map((k) => this.fit.points[k]).join(" "),
      added: this.added.map((pair) => inSources(pair).map((value) => value.toFixed(1))).join(" "),
    };
  }

  restore({ rejected, added }) {
    const isRejected = (points) => rejected.some((one) => one.every((value, k) => Math.abs(value - points[k]) <= SAME_POINT));
    this.rejected = new Set(this.fit.points.flatMap((points, k) => (isRejected(points) ? [k] : [])));
    this.added = added.map(([x, y, ...inPrint]) => [
      this.markLayers.fromSource([x, y]),
      carried([[...this.layers.fromSource(inPrint), 0]], this.back)[0].slice(0, 2),
    ]);
  }
}
