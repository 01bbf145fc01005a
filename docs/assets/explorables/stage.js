// The frame of an explorable: panels, then a readout in words, then controls.
import { element } from "../scripts/dom.js";
import { Plot } from "./plot.js";

const ANNOUNCE_AFTER = 400; // milliseconds of stillness, so that a drag is read out once

/** Words in one of the book's colours, for a readout. */
export const toned = (tone, text) => element("b", { className: tone }, text);

export class Stage {
  panels = element("div", { className: "panels" });
  readout = element("div", { className: "readout" });
  controls = element("div", { className: "controls" });
  #status = element("div", { className: "spoken", role: "status" });
  #draw;
  #announcement;

  constructor(name) {
    const parts = [this.panels, this.readout, this.controls, this.#status];
    this.root = element("div", { className: `explorable ${name}` }, ...parts);
  }

  /** Add a panel. The stylesheet gives it its place and size. */
  plot(options) {
    const plot = new Plot(options);
    this.panels.append(plot.root);
    return plot;
  }

  /** Fill the readout: a row of numbers, and a sentence about them. */
  say(numbers, sentence) {
    const items = numbers.flatMap((parts) => [element("span", {}, ...parts), " "]);
    this.readout.replaceChildren(
      element("p", { className: "numbers" }, ...items),
      element("p", { className: "sentence" }, sentence),
    );
  }

  start(draw) {
    this.#draw = draw;
    draw();
    new ResizeObserver(() => draw()).observe(this.panels);
  }

  /** Show the result of something that the reader did. */
  update() {
    this.#draw();
    clearTimeout(this.#announcement);
    this.#announcement = setTimeout(() => {
      const parts = this.readout.querySelectorAll("span, .sentence");
      this.#status.textContent = [...parts].map((part) => part.textContent).join(". ");
    }, ANNOUNCE_AFTER);
  }
}
