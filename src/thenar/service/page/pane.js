// A canvas that pans and zooms. Panes that share a camera move together.

const KEY_STEP = 24; // px of the screen
const ZOOM_STEP = 1.25;
const LEAST_ZOOM = 0.02;
const MOST_ZOOM = 24;
const LONGEST_CLICK = 4; // px
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Camera {
  x = 0;
  y = 0;
  zoom = 1;
  rotation = 0; // degrees counter-clockwise, after any mirroring
  mirror = false;
  bounds = [[0, 0], [500, 500]];
  panes = [];

  // From an offset in the print's pixels to one on the screen.
  get matrix() {
    return new DOMMatrix().rotate(-this.rotation).scale(this.mirror ? -this.zoom : this.zoom, this.zoom);
  }

  offsetOf(right, down) {
    const { x, y } = this.matrix.inverse().transformPoint({ x: right, y: down });
    return [this.x + x, this.y + y];
  }

  fit() {
    const [[left, top], [right, bottom]] = this.bounds;
    const { clientWidth, clientHeight } = this.panes[0].canvas;
    this.x = (left + right) / 2;
    this.y = (top + bottom) / 2;
    const [cos, sin] = [Math.cos, Math.sin].map((part) => Math.abs(part((this.rotation * Math.PI) / 180)));
    const [width, height] = [right - left, bottom - top];
    this.zoom = Math.min(clientWidth / (width * cos + height * sin), clientHeight / (width * sin + height * cos)) || 1;
    this.redraw();
  }

  pan(right, down) {
    [this.x, this.y] = this.offsetOf(right, down);
    this.redraw();
  }

  zoomBy(steps, about) {
    this.zoomTo(this.zoom * ZOOM_STEP ** steps, about);
  }

  zoomTo(wanted, [x, y] = [this.x, this.y]) {
    const zoom = Math.min(Math.max(wanted, LEAST_ZOOM), MOST_ZOOM);
    this.x = x + ((this.x - x) * this.zoom) / zoom;
    this.y = y + ((this.y - y) * this.zoom) / zoom;
    this.zoom = zoom;
    this.redraw();
  }

  redraw() {
    for (const pane of this.panes) pane.redraw();
  }
}

// `paint` draws in the print's pixels. `tool` may have `click(point)`, `drag(from, to)` and `drags()`.
export class Pane {
  constructor(canvas, camera, paint, tool = {}) {
    Object.assign(this, { canvas, camera, paint, tool });
    camera.panes.push(this);
    new ResizeObserver(() => this.redraw()).observe(canvas);
    canvas.addEventListener("pointerdown", (event) => this.press(event));
    canvas.addEventListener("keydown", (event) => this.key(event));
    for (const name of ["focus", "blur"]) canvas.addEventListener(name, () => this.redraw());
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      camera.zoomBy(-Math.sign(event.deltaY), this.pointOf(event));
    });
  }

  pointOf({ offsetX, offsetY }) {
    return this.camera.offsetOf(offsetX - this.canvas.clientWidth / 2, offsetY - this.canvas.clientHeight / 2);
  }

  press(first) {
    const start = this.pointOf(first);
    const marks = this.tool.drags?.();
    let last = first;
    let moved = false;
    this.canvas.setPointerCapture(first.pointerId);
    this.canvas.onpointermove = (event) => {
      moved ||= Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY) > LONGEST_CLICK;
      if (moved && !marks) this.camera.pan(last.clientX - event.clientX, last.clientY - event.clientY);
      last = event;
    };
    this.canvas.onpointerup = this.canvas.onpointercancel = (event) => {
      this.canvas.onpointermove = this.canvas.onpointerup = this.canvas.onpointercancel = null;
      if (event.type === "pointercancel") return;
      if (!moved) this.tool.click?.(start);
      else if (marks) this.tool.drag(start, this.pointOf(event));
    };
  }

  key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { camera } = this;
    const step = event.shiftKey ? 1 : KEY_STEP;
    if (event.key in ARROWS) camera.pan(...ARROWS[event.key].map((way) => way * step));
    else if ("+=".includes(event.key)) camera.zoomBy(1);
    else if (event.key === "-") camera.zoomBy(-1);
    else if (event.key === "0") camera.fit();
    else if (event.key === "Enter") this.tool.click?.([camera.x, camera.y]);
    else return;
    event.preventDefault();
  }

  redraw() {
    const { canvas, camera } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    if (!width) return;
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    const context = canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    context.fillStyle = "white";
    context.fillRect(0, 0, width, height);
    context.translate(width / 2, height / 2);
    context.save();
    const { a, b, c, d } = camera.matrix;
    context.transform(a, b, c, d, 0, 0);
    context.translate(-camera.x, -camera.y);
    this.paint(context, 1 / camera.zoom);
    context.restore();
    if (canvas.matches(":focus-visible")) {
      context.strokeStyle = "#a0309f";
      context.lineWidth = 2;
      context.stroke(new Path2D("M-14 0h10M4 0h10M0 -14v10M0 4v10"));
    }
  }
}
