// Numbers beside their points, placed on the screen so that none covers another.

export const WIDTH = 22; // px of the screen, of a label
export const HEIGHT = 13;
const MARKER = 6;
const WAYS = Array.from({ length: 12 }, (_, k) => 2 * Math.PI * (k / 12 - 1 / 8)); // up and to the right first

// The middle of each point's label, as near to it as is free.
export function placeLabels(points) {
  const placed = [];
  const clearOf = (others, [x, y], across, down) =>
    others.every((other) => Math.abs(other[0] - x) >= across || Math.abs(other[1] - y) >= down);
  const isFree = (at) => clearOf(placed, at, WIDTH, HEIGHT) && clearOf(points, at, WIDTH / 2 + MARKER, HEIGHT / 2 + MARKER);
  for (const [x, y] of points)
    for (let reach = MARKER + 0.6 * WIDTH; ; reach += 0.6 * WIDTH) {
      const free = WAYS.map((way) => [x + reach * Math.cos(way), y + reach * Math.sin(way)]).find(isFree);
      if (!free) continue;
      placed.push(free);
      break;
    }
  return placed;
}

// Each label is a text and a point in the context's units. The text stays upright, however the view is turned.
export function drawLabels(context, labels) {
  const toScreen = new DOMMatrix().scale(1 / devicePixelRatio).multiply(context.getTransform());
  const { clientWidth, clientHeight } = context.canvas;
  const shown = labels
    .map(([text, [x, y]]) => [text, toScreen.transformPoint({ x, y })])
    .filter(([, { x, y }]) => x >= 0 && y >= 0 && x < clientWidth && y < clientHeight);
  const points = shown.map(([, { x, y }]) => [x, y]);
  const middles = placeLabels(points);
  context.save();
  context.setTransform(new DOMMatrix().scale(devicePixelRatio));
  Object.assign(context, { font: "bold 12px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
  Object.assign(context, { lineWidth: 0.8, strokeStyle: "black", fillStyle: "black", lineJoin: "round" });
  context.stroke(new Path2D(middles.map((middle, k) => `M${points[k]}L${middle}`).join("")));
  Object.assign(context, { lineWidth: 4, strokeStyle: "white" });
  shown.forEach(([text], k) => {
    context.strokeText(text, ...middles[k], WIDTH);
    context.fillText(text, ...middles[k], WIDTH);
  });
  context.restore();
}
