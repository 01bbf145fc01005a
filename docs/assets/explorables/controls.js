// The browser's own sliders and buttons, under an explorable.
import { element } from "../scripts/dom.js";
import { rounded } from "./format.js";

/** A slider over a list of choices. Its `value` is one of them, and can be set. */
export function slider(stage, { label, choices, value, format = rounded, onInput }) {
  const input = element("input", { type: "range", max: choices.length - 1, ariaLabel: label });
  const shown = element("span", { className: "value", ariaHidden: true });
  stage.controls.append(element("label", {}, element("span", {}, label), input, shown));

  const control = {
    get value() {
      return value;
    },
    set value(chosen) {
      value = chosen;
      input.value = choices.findLastIndex((choice) => choice <= value);
      input.style.setProperty("--filled", `${(100 * input.value) / input.max}%`);
      input.ariaValueText = shown.textContent = format(value);
    },
  };
  control.value = value;
  input.addEventListener("input", () => {
    control.value = choices[input.value];
    onInput?.();
    stage.update();
  });
  return control;
}

export function button(stage, label, onClick) {
  const row =
    stage.controls.querySelector(".buttons") ??
    stage.controls.appendChild(element("div", { className: "buttons" }));
  const onclick = () => {
    onClick();
    stage.update();
  };
  return row.appendChild(element("button", { onclick }, label));
}

/** A button that stays down. Returns a function that says whether it is. */
export function toggle(stage, label) {
  const isDown = () => control.ariaPressed === "true";
  const control = button(stage, label, () => (control.ariaPressed = !isDown()));
  control.ariaPressed = false;
  return isDown;
}
