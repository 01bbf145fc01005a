// A slider over the steps of a descent, with a button that plays them.
import { button, slider } from "./controls.js";
import { fixed } from "./format.js";
import { scale, wholeSpread } from "./scales.js";

const DURATION = 7000; // milliseconds, from the first step to the last
const STILLS = 7; // shown in place of the animation to a reader who asks for less motion
const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** It opens on the last step of `axis`, so that the whole story is there before any click. */
export function timeline(stage, axis) {
  const last = axis.range[1];
  const { place, value } = scale(axis);
  const choices = wholeSpread(axis, 100);
  const step = slider(stage, {
    label: "step",
    choices,
    value: last,
    format: fixed,
    onInput: pause,
  });
  const playButton = button(stage, "Play", () => (frame ? pause() : play()));
  playButton.classList.add("primary");
  let frame;

  function play() {
    if (step.value === last) step.value = 0;
    const [began, from] = [performance.now(), place(step.value)];
    playButton.textContent = "Pause";
    frame = requestAnimationFrame(function advance() {
      const elapsed = (performance.now() - began) / DURATION;
      const progress = from + (calm.matches ? Math.floor(elapsed * STILLS) / STILLS : elapsed);
      const reached = Math.min(Math.round(value(progress)), last);
      frame = requestAnimationFrame(advance);
      if (reached === step.value) return;
      step.value = reached;
      if (reached === last) pause();
      stage.update();
    });
  }

  function pause() {
    cancelAnimationFrame(frame);
    frame = undefined;
    playButton.textContent = "Play";
  }

  return {
    get step() {
      return step.value;
    },
    goTo(number) {
      pause();
      step.value = number;
    },
  };
}
