// The layers of a print. `unit` is one pixel of the screen, in those of the print.

export const BLUE = "#0072b2";
export const ORANGE = "#e05a00";
export const GREEN = "#00a060";
export const PURPLE = "#a0309f";
const GREY = "#444";

// With no image, the stored ridges stand in for it.
export function drawGround(context, unit, layers, show, adjustments) {
  const image = show.image && layers.image;
  if (image) image.draw(context, layers.scale, adjustments);
  context.save();
  if (image) context.globalAlpha *= 0.75;
  if (show.ridges || (show.image && !image)) layers.ridges?.draw(context, 1);
  context.restore();
  if (show.skin && layers.edge) {
    context.strokeStyle = GREEN;
    context.lineWidth = 1.5 * unit;
    context.stroke(layers.edge);
  }
}

export function drawMinutiae(context, unit, minutiae, colour, size = 4) {
  const radius = Math.min(size * unit, 2.5 * size);
  const shapes = new Path2D();
  for (const [x, y, direction] of minutiae) {
    shapes.moveTo(x + radius * Math.cos(direction), y - radius * Math.sin(direction));
    shapes.arc(x, y, radius, -direction, 2 * Math.PI - direction);
    shapes.lineTo(x + 3 * radius * Math.cos(direction), y - 3 * radius * Math.sin(direction));
  }
  for (const [style, width] of [["#fffb", 0.9], [colour, 0.45]]) {
    context.strokeStyle = style;
    context.lineWidth = width * radius;
    context.stroke(shapes);
  }
}

function drawShapes(context, unit, points, shape, colour) {
  const side = 12 * unit;
  const path = new Path2D(points.map(([x, y]) => `M${x - side / 2} ${y - side / 2}${shape(side)}`).join(""));
  for (const [style, width] of [["#fffb", 4.5], [colour, 2.2]]) {
    context.strokeStyle = style;
    context.lineWidth = width * unit;
    context.stroke(path);
  }
}

export function drawSquares(context, unit, points) {
  drawShapes(context, unit, points, (side) => `h${side}v${side}h${-side}z`, PURPLE);
}

export function drawCrosses(context, unit, points) {
  drawShapes(context, unit, points, (side) => `l${side} ${side}m${-side} 0l${side} ${-side}`, GREY);
}

// In the corner of the bounds, pointing to the fingertips.
export function drawArrow(context, unit, [[left, top]], degrees) {
  context.save();
  context.transform(unit, 0, 0, unit, left + 30 * unit, top + 30 * unit);
  context.rotate((-degrees * Math.PI) / 180);
  drawShapes(context, 1, [[6, 6]], () => "m0 22v-44m-9 11l9 -11l9 11", GREEN);
  context.restore();
}

export function drawOutline(context, unit, corners, closed, colour = PURPLE) {
  context.strokeStyle = context.fillStyle = colour;
  context.lineWidth = 2 * unit;
  context.beginPath();
  for (const corner of corners) context.lineTo(...corner);
  if (closed) context.closePath();
  context.stroke();
  for (const [x, y] of corners) context.fillRect(x - 3 * unit, y - 3 * unit, 6 * unit, 6 * unit);
}

export function carried(minutiae, matrix) {
  return minutiae.map(([x, y, direction]) => {
    const start = matrix.transformPoint({ x, y });
    const end = matrix.transformPoint({ x: x + Math.cos(direction), y: y - Math.sin(direction) });
    return [start.x, start.y, Math.atan2(start.y - end.y, end.x - start.x)];
  });
}
