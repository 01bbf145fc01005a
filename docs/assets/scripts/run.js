// The controls that edit a block, run it, check an answer and put everything back.
import { codeOf } from "./copy.js";
import { button, element } from "./dom.js";
import { createEditor, HINT } from "./editor.js";
import * as python from "./python.js";

const ENDINGS = {
  finished: (_, printed) => (printed ? "Finished." : "Finished, with nothing printed."),
  error: (traceback) => traceback.match(/^[\w.]*Error\b.*/gm)?.at(-1) ?? "Ended by an exception.",
  correct: (verdict) => verdict,
  incorrect: (verdict) => verdict,
  stopped: () => "Stopped.",
  crashed: (reason) => `Python crashed (${reason ?? "no reason given"}). Run starts it afresh.`,
  failed: (reason) =>
    `Python could not be loaded (${reason ?? "no reply"}). ` +
    "Check your connection and try again, or use the notebook at the foot of this page.",
};

export function addRunControls(block, actions) {
  if (block.dataset.run === "notebook") {
    actions.prepend(element("a", { href: "#downloads" }, "Run in the notebook"));
  } else if (block.dataset.run === "page" && python.runtime) {
    new Runnable(block, actions);
  }
}

class Runnable {
  constructor(block, actions) {
    this.block = block;
    this.source = block.querySelector(".source");
    this.isExercise = "check" in block.dataset && !block.closest("details.solution");
    this.status = element("p", { className: "status", role: "status" });
    this.progress = element("progress", { hidden: true, ariaLabel: "Loading Python" });
    this.buttons = {
      run: button("Run", () => (this.busy ? python.stop() : this.run())),
      check: button("Check", () => this.run(block.dataset.check)),
      edit: button("Edit", () => this.edit().focus()),
      reset: button("Reset", () => this.reset().then(() => this.buttons.run.focus())),
    };
    this.buttons.check.hidden = !block.dataset.check;
    this.buttons.run.className = this.buttons.check.className = "primary";
    actions.prepend(element("span", { className: "controls" }, ...Object.values(this.buttons)));
    block.append(this.status, this.progress);
    this.reset();
  }

  /** Swap the code for an editor, and return its textarea. */
  edit() {
    this.editor = createEditor(codeOf(this.block), () => this.run());
    this.source.after(this.editor);
    this.source.hidden = this.buttons.edit.hidden = true;
    this.buttons.reset.hidden = this.isExercise;
    const area = this.editor.querySelector("textarea");
    area.addEventListener("focus", () => this.status.textContent || this.say("hint", HINT));
    area.addEventListener("input", () => {
      this.buttons.reset.hidden = false;
      this.block.classList.add("stale");
      if (["correct", "finished"].includes(this.status.dataset.kind)) this.say("hint", HINT);
    });
    return area;
  }

  async reset() {
    if (this.busy) await this.stop();
    this.editor?.remove();
    this.showOutput(null);
    this.say("", "");
    this.source.hidden = this.buttons.edit.hidden = false;
    this.buttons.reset.hidden = true;
    if (this.isExercise) this.edit();
  }

  stop() {
    python.stop();
    return this.busy;
  }

  async run(check = "") {
    if (this.busy && !this.progress.hidden) return; // an impatient click must not restart loading
    if (this.busy) await this.stop();
    const { setup = "" } = this.block.dataset;
    this.busy = this.execute({ setup, code: codeOf(this.block), check });
  }

  async execute(program) {
    const printed = element("samp");
    this.buttons.run.textContent = "Stop";
    this.buttons.reset.hidden = false;
    this.block.classList.add("stale");
    const { kind, text } = await python.run(program, (event, value) => {
      if (event === "loading") return this.showLoading(value);
      if (event === "output") return this.print(printed, value);
      this.say("running", "Running…");
    });
    if (kind === "error") this.print(printed, element("span", { className: "traceback" }, text));
    if (!["stopped", "failed"].includes(kind)) this.showOutput(printed);
    this.say(kind, ENDINGS[kind](text, printed.textContent));
    if (this.live) this.live.scrollTop = kind === "error" ? this.live.scrollHeight : 0;
    this.buttons.run.textContent = "Run";
    this.busy = undefined;
  }

  print(printed, content) {
    if (!content) return;
    printed.append(content);
    if (!printed.isConnected) this.showOutput(printed);
  }

  /** Show what a run printed in place of the book's output or, given null, bring that back. */
  showOutput(printed) {
    if (printed?.isConnected) return;
    this.live?.remove();
    this.block.classList.remove("stale");
    this.block.querySelector(".output")?.toggleAttribute("hidden", Boolean(printed));
    if (!printed?.hasChildNodes()) return;
    this.live = element("pre", { className: "output live", tabIndex: 0 }, printed);
    this.block.querySelector(".actions").before(this.live);
  }

  showLoading(fraction) {
    this.say("loading", fraction < 1 ? "Loading Python (about 12 MB)…" : "Starting Python…");
    this.progress.value = fraction;
  }

  say(kind, text) {
    this.status.dataset.kind = kind;
    if (this.status.textContent !== text) this.status.textContent = text; // or it is read out again
    this.progress.hidden = kind !== "loading";
  }
}
