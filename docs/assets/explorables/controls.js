// The browser's own sliders and buttons, under an explorable.
import { element, fill } from "./elements.js";

/** A slider over a list of choices. Its `value` is one of them, and can be set. */
export function slider(stage, { label, choices, value, format, onInput }) {
  const input = element("input", { type: "range", max: choices.length - 1, "aria-label": label });
  const shown = element("span", { class: "value", "aria-hidden": true });
  stage.controls.append(element("label", {}, element("span", {}, label), input, shown));

  const control = {
    get value() {
      return value;
    },
    set value(chosen) {
      value = chosen;
      input.value = choices.findLastIndex((choice) => choice <= value);
      input.style.setProperty("--filled", `${(100 * input.value) / input.max}%`);
      fill(input, { "aria-valuetext": (shown.textContent = format(value)) });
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
    stage.controls.appendChild(element("div", { class: "buttons" }));
  const control = row.appendChild(element("button", { type: "button" }, label));
  control.addEventListener("click", () => {
    onClick();
    stage.update();
  });
  return control;
}

/** A button that stays down. Returns a function that says whether it is. */
export function toggle(stage, label) {
  const isDown = () => control.getAttribute("aria-pressed") === "true";
  const control = button(stage, label, () => fill(control, { "aria-pressed": !isDown() }));
  fill(control, { "aria-pressed": false });
  return isDown;
}
