// Drag a thirteenth salary. The line follows it a share of the way: that share is its leverage.
import { button } from "./controls.js";
import { fixed, percent } from "./format.js";
import { handle, pressable } from "./handle.js";
import { fit, leverages, predict } from "./maths.js";
import { drawLine, PAY, YEARS } from "./pictures.js";
import { spread } from "./scales.js";
import { toned } from "./stage.js";

const START = [18, 70];
const X = { ...YEARS, range: [0, 20], ticks: [0, 5, 10, 15, 20], step: 0.5 };
const Y = { ...PAY, range: [20, 160], ticks: [40, 80, 120, 160], step: 2 };

export default function leverage(stage, { points, bowl: { best: without } }) {
  const plot = stage.plot({
    title: [
      ["one more person", "trouble"],
      ["fit with it", "model"],
      ["without it", "context"],
    ],
    description: "The salaries and one more point, with the fit with it and without it",
    x: { ...X, label: "", format: () => "" },
    y: Y,
  });
  const strip = stage.plot({
    description: "The point's leverage at each number of years",
    x: X,
    y: { range: [0, 1], ticks: [0, 0.5, 1], label: "leverage" },
  });
  let point = START;
  const move = (to) => (point = to);
  const place = handle(stage, plot, {
    label: "The extra point",
    tone: "trouble",
    x: X,
    y: Y,
    move,
  });
  pressable(stage, plot, move);
  button(stage, "Reset", () => move(START));
  const years = points.map(([x]) => x);
  const leverageAt = (x) => leverages([...years, x]).at(-1);

  return () => {
    const [x, y] = point;
    const [line, h] = [fit([...points, point]), leverageAt(x)];
    const [before, after] = [predict(without, x), predict(line, x)];

    plot.clear();
    plot.path([[x, after], point], "trouble dotted");
    plot.path(
      [
        [x, before],
        [x, after],
      ],
      "trouble pull",
    );
    drawLine(plot, without, "context dashed");
    drawLine(plot, line, "model");
    plot.dots(points, "data");
    place(point, `${fixed(x, 1)} years, pay ${fixed(y)}`);

    strip.clear();
    strip.curve(spread(X, 80), leverageAt, "context thin");
    strip.path(
      [
        [x, 0],
        [x, h],
      ],
      "trouble pull",
    );
    strip.dots([[x, h]], "trouble current", 0.36);

    stage.say(
      [
        ["leverage ", toned("trouble", `h = ${fixed(h, 2)}`)],
        [
          "slope ",
          toned("context", fixed(without[0], 2)),
          " → ",
          toned("model", fixed(line[0], 2)),
        ],
      ],
      verdict(h, Math.abs(y - before)),
    );
  };
}

function verdict(h, gap) {
  if (gap < 2) return "The point agrees with the others, so the line hardly moves.";
  return `It is ${fixed(gap, 1)} from the dashed line, and pulls the fit ${percent(h)} of the way.`;
}
