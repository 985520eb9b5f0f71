// What is drawn of one print. Places are in its pixels at 500 ppi.

import { ask } from "./api.js";
import { Picture } from "./picture.js";

const STANDARD_PPI = 500;
const UNREAD = { ppi: STANDARD_PPI, minutiae: [], placed: [], outline: [] };

export async function pictureFrom(path, fields) {
  return new Picture(await (await ask(path, fields)).arrayBuffer());
}

export class Layers {
  ridges = null; // they are fetched when first shown

  // `given` is the service's, or null where the print could not be read. `image` is a Picture, or null.
  static async load(given, image, name = "print.thenar") {
    const layers = Object.assign(new Layers(), given ?? UNREAD, { image });
    if (!given) return Object.assign(layers, { bounds: layers.whole });
    layers.template = new File([Uint8Array.from(atob(given.template), (byte) => byte.charCodeAt())], name);
    layers.edge = given.skin && (await edgeOf(given.skin));
    if (!image) await layers.loadRidges(); // which then stand in for it
    return layers;
  }

  async loadRidges() {
    if (this.has_ridges) this.ridges ??= await pictureFrom("v1/pixels", { print: this.template });
  }

  // The size of a pixel of the source.
  get scale() {
    return STANDARD_PPI / this.ppi;
  }

  get whole() {
    const { image, scale } = this;
    return image ? [[0, 0], [image.width * scale, image.height * scale]] : (this.bounds ?? [[0, 0], [500, 500]]);
  }

  get shownBy() {
    return this.image ? "its image" : this.ridges ? "its stored ridges" : "its minutiae";
  }

  toSource(point) {
    return point.slice(0, 2).map((value) => (value + 0.5) / this.scale - 0.5);
  }

  fromSource(point) {
    return point.map((value) => (value + 0.5) * this.scale - 0.5);
  }
}

async function edgeOf({ image, left, top, cell }) {
  const mask = Object.assign(new Image(), { src: image });
  await mask.decode();
  const { width, height } = mask;
  const context = new OffscreenCanvas(width, height).getContext("2d");
  context.drawImage(mask, 0, 0);
  const { data } = context.getImageData(0, 0, width, height);
  const inside = (x, y) => x >= 0 && y >= 0 && x < width && y < height && data[4 * (y * width + x)] > 127;
  const steps = [];
  for (let y = 0; y <= height; y++)
    for (let x = 0; x <= width; x++) {
      const corner = `M${left + x * cell} ${top + y * cell}`;
      if (inside(x, y) !== inside(x - 1, y)) steps.push(`${corner}v${cell}`);
      if (inside(x, y) !== inside(x, y - 1)) steps.push(`${corner}h${cell}`);
    }
  return new Path2D(steps.join(""));
}

export function nearest(minutiae, [x, y]) {
  const distances = minutiae.map((minutia) => Math.hypot(minutia[0] - x, minutia[1] - y));
  const distance = Math.min(...distances);
  const index = distances.indexOf(distance);
  return { minutia: minutiae[index], index, distance };
}
