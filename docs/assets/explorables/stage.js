// The frame of an explorable: panels, then a readout in words, then controls.
import { element } from "./elements.js";
import { Plot } from "./plot.js";

const ANNOUNCE_AFTER = 400; // milliseconds of stillness, so that a drag is read out once

export class Stage {
  panels = element("div", { class: "panels" });
  readout = element("div", { class: "readout" });
  controls = element("div", { class: "controls" });
  #status = element("div", { class: "spoken", role: "status" });
  #draw;
  #announcement;

  constructor(name) {
    const parts = [this.panels, this.readout, this.controls, this.#status];
    this.root = element("div", { class: `explorable ${name}` }, ...parts);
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
      element("p", { class: "numbers" }, ...items),
      element("p", { class: "sentence" }, sentence),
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
