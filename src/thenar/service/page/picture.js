// An image at its own resolution, depth and colour. Only what is in sight is turned into screen colours.

const HEAD = 16; // bytes; operations/viewing.py has the layout
const SMALLEST_LEVEL = 1024;
const SPARE = 96; // px around what is in sight, so that a small pan needs no work
const CHANNELS = { red: [0, 0, 0], green: [1, 1, 1], blue: [2, 2, 2], all: [0, 1, 2] };

export const UNADJUSTED = { brightness: 0, contrast: 1, invert: false, channel: "all" };

export class Picture {
  levels = []; // each half the size of the last
  crop = null;

  constructor(buffer) {
    let [width, height, channels, bytes] = new Uint32Array(buffer, 0, 4);
    Object.assign(this, { width, height, channels, bits: 8 * bytes });
    for (let at = HEAD; ; width >>= 1, height >>= 1) {
      const samples = new (bytes === 1 ? Uint8Array : Uint16Array)(buffer, at, width * height * channels);
      this.levels.push({ width, height, samples });
      at += samples.byteLength;
      if (Math.max(width, height) <= SMALLEST_LEVEL || Math.min(width, height) <= 1) break;
    }
  }

  // `scale` is the size of one of its pixels, in the context's units.
  draw(context, scale, adjustments = UNADJUSTED) {
    const whole = context.getTransform().translate(-0.5, -0.5).scale(scale);
    const halvings = Math.round(-Math.log2(Math.hypot(whole.a, whole.b)));
    const number = Math.min(Math.max(halvings, 0), this.levels.length - 1);
    const toScreen = whole.scale(2 ** number);
    const level = this.levels[number];
    const wanted = boxInSight(context.canvas, toScreen, level, 0);
    if (wanted.right <= wanted.left || wanted.bottom <= wanted.top) return;
    const { brightness, contrast, invert, channel } = adjustments;
    const key = [number, brightness, contrast, invert, channel].join();
    if (this.crop?.key !== key || !contains(this.crop.box, wanted)) {
      const box = boxInSight(context.canvas, toScreen, level, SPARE);
      this.crop = { key, box, canvas: this.render(level, box, adjustments) };
    }
    context.save();
    context.setTransform(toScreen);
    context.drawImage(this.crop.canvas, this.crop.box.left, this.crop.box.top);
    context.restore();
  }

  render({ width, samples }, { left, top, right, bottom }, { brightness, contrast, invert, channel }) {
    const white = 2 ** this.bits - 1;
    const shades = new Uint8ClampedArray(white + 1);
    for (let value = 0; value <= white; value++) {
      const shade = (value / white + brightness - 0.5) * contrast + 0.5;
      shades[value] = 255 * (invert ? 1 - shade : shade);
    }
    const { channels } = this;
    const [red, green, blue] = channels === 1 ? [0, 0, 0] : CHANNELS[channel];
    const image = new ImageData(right - left, bottom - top);
    const colours = new Uint32Array(image.data.buffer);
    let next = 0;
    for (let y = top; y < bottom; y++)
      for (let at = (y * width + left) * channels, x = left; x < right; x++, at += channels)
        colours[next++] =
          shades[samples[at + red]] | (shades[samples[at + green]] << 8) | (shades[samples[at + blue]] << 16) | (255 << 24);
    const canvas = new OffscreenCanvas(image.width, image.height);
    canvas.getContext("2d").putImageData(image, 0, 0);
    return canvas;
  }
}

function boxInSight(canvas, toScreen, level, spare) {
  const back = toScreen.inverse();
  const corners = [0, canvas.width].flatMap((x) => [0, canvas.height].map((y) => back.transformPoint({ x, y })));
  const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
  return {
    left: Math.max(Math.floor(Math.min(...xs)) - spare, 0),
    top: Math.max(Math.floor(Math.min(...ys)) - spare, 0),
    right: Math.min(Math.ceil(Math.max(...xs)) + spare, level.width),
    bottom: Math.min(Math.ceil(Math.max(...ys)) + spare, level.height),
  };
}

const contains = (outer, inner) =>
  outer.left <= inner.left && outer.top <= inner.top && outer.right >= inner.right && outer.bottom >= inner.bottom;
