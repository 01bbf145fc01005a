// One panel, drawn afresh at its real size, so that text is as large on a phone as on a desk.
//
// An axis is { range, ticks, label, spacing, format }. A style is a list of CSS classes.
import { element } from "../scripts/dom.js";
import { rounded } from "./format.js";
import { scale } from "./scales.js";

const TICK = 4;

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export class Plot {
  #clip;

  /** `title` is a list of [words, tone]. `gutter` is the room left of the plot, in ems. */
  constructor({ description = "", title, x, y, gutter = 3.3 }) {
    Object.assign(this, { title, x, y, gutter });
    this.svg = shape("svg", { role: "img", "aria-label": description });
    this.root = element("div", { className: "panel" }, this.svg);
  }

  /** Wipe the panel and draw its axes. */
  clear() {
    const { clientWidth, clientHeight } = this.root;
    const em = (this.em = parseFloat(getComputedStyle(this.root).fontSize));
    const below = (this.x.ticks ? 1.6 : 0.3) + (this.x.label ? 1.4 : 0);
    const [left, top] = [this.gutter * em, (this.title ? 1.8 : 0.6) * em].map(Math.round);
    const [right, bottom] = [clientWidth - 0.8 * em, clientHeight - below * em].map(Math.round);
    const [width, height] = [right - left, bottom - top];
    this.box = { left, top, right, bottom, width, height };
    this.across = scale(this.x, left, right);
    this.up = scale(this.y, bottom, top);
    this.svg.replaceChildren();
    if (this.x.ticks) this.#drawXAxis();
    if (this.y.ticks) this.#drawYAxis();
    if (this.title) this.#drawTitle();
  }

  pixel([x, y]) {
    return [this.across.place(x), this.up.place(y)];
  }

  pointAt([left, top]) {
    return [this.across.value(left), this.up.value(top)];
  }

  /** Add any SVG shape, measured in pixels and clipped to the axes. */
  mark(tag, style, attributes) {
    // A nested <svg> clips what is drawn in it.
    if (!this.#clip || this.#clip !== this.svg.lastChild) {
      const { left: x, top: y, width, height } = this.box;
      const viewBox = [x, y, width, height].join(" ");
      this.#clip = this.svg.appendChild(shape("svg", { x, y, width, height, viewBox }));
    }
    this.#clip.append(shape(tag, { class: style, ...attributes }));
  }

  path(points, style) {
    const corners = points.map((point) => this.pixel(point).map((place) => place.toFixed(1)));
    this.mark("polyline", style, { points: corners.join(" ") });
  }

  curve(xs, height, style) {
    this.path(
      xs.map((x) => [x, height(x)]),
      style,
    );
  }

  /** Dots may overhang the axes, but none is drawn whose centre is outside them. */
  dots(points, style, radius = 0.27) {
    const { left, top, right, bottom } = this.box;
    for (const [cx, cy] of points.map((point) => this.pixel(point))) {
      if (cx < left - 1 || cx > right + 1 || cy < top - 1 || cy > bottom + 1) continue;
      this.svg.append(shape("circle", { class: style, cx, cy, r: radius * this.em }));
    }
  }

  star(point, style) {
    const [x, y] = this.pixel(point);
    const corners = Array.from({ length: 10 }, (_, index) => {
      const [angle, reach] = [(index * Math.PI) / 5, (index % 2 ? 0.3 : 0.72) * this.em];
      return [x + reach * Math.sin(angle), y - reach * Math.cos(angle)];
    });
    this.mark("polygon", style, { points: corners.join(" ") });
  }

  /** Text beside a point, moved right and down by so many ems. */
  label(point, text, style, [right, down] = [0, 0]) {
    const [x, y] = this.pixel(point);
    this.write([x + right * this.em, y + down * this.em], text, `${style} haloed`);
  }

  write([x, y], text, style) {
    return this.svg.appendChild(shape("text", { class: style, x, y, dy: "0.32em" }, text));
  }

  #drawTitle() {
    const parts = this.title.map(([words, tone], index) =>
      shape("tspan", { class: tone, dx: index && this.em }, words),
    );
    this.write([this.box.left, 0.7 * this.em], "", "bold").append(...parts);
  }

  #drawXAxis() {
    const { left, right, bottom } = this.box;
    const { ticks, label, format = rounded } = this.x;
    const strokes = ticks.map((tick) => `M${this.across.place(tick)} ${bottom}v${TICK}`);
    this.#rule(`M${left} ${bottom}H${right}`, strokes);
    for (const tick of ticks) {
      this.write([this.across.place(tick), bottom + this.em], format(tick), "tick middle");
    }
    if (label) this.write([(left + right) / 2, bottom + 2.3 * this.em], label, "middle");
  }

  #drawYAxis() {
    const { left, top, bottom } = this.box;
    const { ticks, label, format = rounded } = this.y;
    const strokes = ticks.map((tick) => `M${left} ${this.up.place(tick)}h${-TICK}`);
    this.#rule(`M${left} ${top}V${bottom}`, strokes);
    for (const tick of ticks) {
      this.write([left - TICK - 3, this.up.place(tick)], format(tick), "tick end");
    }
    const transform = `translate(${0.6 * this.em} ${(top + bottom) / 2}) rotate(-90)`;
    if (label) this.write([0, 0], label, "middle").setAttribute("transform", transform);
  }

  #rule(spine, ticks) {
    this.svg.append(shape("path", { class: "axis", d: spine + ticks.join("") }));
  }
}
