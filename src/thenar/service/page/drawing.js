// The layers of a print. `unit` is one pixel of the screen, in those of the print.

export const BLUE = "#0072b2";
export const ORANGE = "#e05a00";
export const GREEN = "#00a060";
export const PURPLE = "#a0309f";

async function imageOf(url) {
  if (!url) return null;
  const image = new Image();
  image.src = url;
  await image.decode();
  return image;
}

export async function loadLayers(layers) {
  const [image, ridges, mask] = await Promise.all([layers.image, layers.ridges, layers.skin?.image].map(imageOf));
  const bounds = layers.bounds ?? [[0, 0], [image?.width ?? 500, image?.height ?? 500]];
  return { ...layers, image, ridges, bounds, edge: mask && edgeOf(mask, layers.skin) };
}

function edgeOf(mask, { left, top, cell }) {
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

// With no image, the stored ridges stand in for it.
export function drawGround(context, unit, layers, show, opacity = 1) {
  const image = show.image && (layers.image ?? layers.ridges);
  context.save();
  context.globalAlpha = opacity;
  if (image) context.drawImage(image, -0.5, -0.5);
  context.globalAlpha = image ? 0.75 * opacity : opacity;
  if (show.ridges && layers.ridges) context.drawImage(layers.ridges, -0.5, -0.5);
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

export function drawNumbers(context, unit, points) {
  context.font = "bold 12px system-ui, sans-serif";
  context.lineWidth = 3;
  context.strokeStyle = "white";
  context.fillStyle = "black";
  points.forEach(([x, y], k) => {
    context.save();
    context.transform(unit, 0, 0, unit, x, y);
    context.strokeText(k + 1, 7, -6);
    context.fillText(k + 1, 7, -6);
    context.restore();
  });
}

export function drawOutline(context, unit, corners, closed) {
  context.strokeStyle = context.fillStyle = PURPLE;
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
