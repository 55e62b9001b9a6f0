// A canvas that shows a box of data, and draws a million points quickly enough to be dragged.
export const INK = "#1b2a34";
export const FAINT = "#52616b";
export const GREY = "#c2c9ce";
const MOST_SHAPES = 8000;

export class Plot {
  // `paint` is called with the context, at most once a frame.
  constructor(canvas, paint) {
    Object.assign(this, { canvas, paint, context: canvas.getContext("2d") });
    this.box = { left: 0, right: 1, bottom: 0, top: 1 };
    new ResizeObserver(() => this.redraw()).observe(canvas);
  }

  get width() {
    return this.canvas.clientWidth;
  }
  get height() {
    return this.canvas.clientHeight;
  }
  column(x) {
    return ((x - this.box.left) / (this.box.right - this.box.left)) * this.width;
  }
  row(y) {
    return ((this.box.top - y) / (this.box.top - this.box.bottom)) * this.height;
  }
  xAt(column) {
    return this.box.left + (column / this.width) * (this.box.right - this.box.left);
  }
  yAt(row) {
    return this.box.top - (row / this.height) * (this.box.top - this.box.bottom);
  }

  redraw() {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      if (!this.width) return;
      this.canvas.width = Math.round(this.width * devicePixelRatio);
      this.canvas.height = Math.round(this.height * devicePixelRatio);
      this.context.scale(devicePixelRatio, devicePixelRatio);
      this.context.font = "11px system-ui, sans-serif";
      this.paint(this.context);
    });
  }

  // Those of the points that lie in a box of data.
  static inside(points, x, y, { left, right, bottom, top }) {
    const found = new Uint32Array(points.length);
    let count = 0;
    for (let at = 0; at < points.length; at++) {
      const point = points[at];
      if (x[point] >= left && x[point] <= right && y[point] >= bottom && y[point] <= top)
        found[count++] = point;
    }
    return found.subarray(0, count);
  }

  // Layers have `points`, a `colour` and perhaps a `glyph`. Too many points for shapes become pixels.
  scatter(layers, x, y) {
    const seen = layers.map((layer) => ({
      ...layer,
      points: Plot.inside(layer.points, x, y, this.box),
    }));
    const dots = seen.reduce((sum, layer) => sum + (layer.glyph ? 0 : layer.points.length), 0);
    const crowded = (layer) => (layer.glyph ? layer.points.length * 4 : dots) > MOST_SHAPES;
    if (seen.some(crowded)) this.#pixels(seen.filter(crowded), x, y);
    for (const layer of seen)
      if (!crowded(layer)) this.#shapes(layer, x, y, dots > 1500 ? 1.5 : 2.4);
  }

  #shapes({ points, colour, glyph }, x, y, radius) {
    const { context, box, width, height } = this;
    const [across, up] = [width / (box.right - box.left), height / (box.top - box.bottom)];
    context.save();
    Object.assign(context, { fillStyle: colour, globalAlpha: glyph ? 1 : 0.65 });
    Object.assign(context, {
      font: "bold 14px system-ui, sans-serif",
      textAlign: "center",
      textBaseline: "middle",
    });
    for (const point of points) {
      const [column, row] = [(x[point] - box.left) * across, (box.top - y[point]) * up];
      if (glyph) context.fillText(glyph, column, row);
      else {
        context.beginPath();
        context.arc(column, row, radius, 0, 2 * Math.PI);
        context.fill();
      }
    }
    context.restore();
  }

  #pixels(layers, x, y) {
    const { left, right, bottom, top } = this.box;
    const { width, height } = this.canvas;
    const size = Math.round(1.5 * devicePixelRatio);
    const [across, up] = [(width - size) / (right - left), (height - size) / (top - bottom)];
    const image = new ImageData(width, height);
    const pixels = new Uint32Array(image.data.buffer);
    for (const { points, colour } of layers) {
      const bytes = Uint8Array.from(
        [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16)).concat(255),
      );
      const packed = new Uint32Array(bytes.buffer)[0];
      for (let at = 0; at < points.length; at++) {
        const corner =
          (((top - y[points[at]]) * up) | 0) * width + (((x[points[at]] - left) * across) | 0);
        for (let row = 0; row < size; row++) {
          for (let column = 0; column < size; column++)
            pixels[corner + row * width + column] = packed;
        }
      }
    }
    const sheet = new OffscreenCanvas(width, height);
    sheet.getContext("2d").putImageData(image, 0, 0);
    this.context.drawImage(sheet, 0, 0, this.width, this.height);
  }

  // `begin` gets the press, and gives a `move` and an `end` that get the pointer's place.
  onDrag(begin) {
    const { canvas } = this;
    canvas.onpointerdown = (press) => {
      if (press.button) return;
      const { move, end } = begin(press);
      let moved = false;
      canvas.setPointerCapture(press.pointerId);
      canvas.onpointermove = (event) => {
        moved ||= Math.hypot(event.offsetX - press.offsetX, event.offsetY - press.offsetY) > 3;
        if (moved) move(event);
        this.redraw();
      };
      canvas.onlostpointercapture = () => {
        canvas.onpointermove = null;
        end(moved);
        this.redraw();
      };
    };
  }
}

// The box round some points, or null if none of them has a place.
export function extent(points, x, y) {
  let [left, right, bottom, top] = [Infinity, -Infinity, Infinity, -Infinity];
  for (let at = 0; at < points.length; at++) {
    const point = points[at];
    if (x[point] < left) left = x[point];
    if (x[point] > right) right = x[point];
    if (y[point] < bottom) bottom = y[point];
    if (y[point] > top) top = y[point];
  }
  return left <= right && bottom <= top ? { left, right, bottom, top } : null;
}

// The largest of 1, 2 or 5 times a power of ten that is no more than `most`.
export function roundStep(most) {
  const power = 10 ** Math.floor(Math.log10(most));
  return power * ([5, 2].find((step) => step * power <= most) ?? 1);
}

export function lengthText(metres) {
  const [value, unit] = Math.abs(metres) >= 1000 ? [metres / 1000, "km"] : [metres, "m"];
  return `${value.toLocaleString("en")} ${unit}`;
}
