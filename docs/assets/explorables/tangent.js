// Slide a tangent along f = (2x − 1)², and watch the slopes of its two links multiply.
import { slider } from "./controls.js";
import { rounded } from "./format.js";
import { handle, pressable } from "./handle.js";
import { chain } from "./maths.js";
import { spread } from "./scales.js";
import { toned } from "./stage.js";

const X = { range: [-1, 2], ticks: [-1, 0, 1, 2], label: "x", step: 0.05 };
const U = { range: [-3, 3], ticks: [-2, 0, 2], label: "u" };
const F = { range: [-1.5, 9.5], ticks: [0, 3, 6, 9] };
const AXES = { x: X, u: U, f: F };
const snap = (x) => Number((Math.round(x / X.step) * X.step).toFixed(2));
const XS = spread(X, 60).map(snap);
const LINKS = [
  {
    input: "x",
    output: "f",
    slope: "fByX",
    tone: "model",
    name: "Together",
    formula: "f = (2x − 1)²",
  },
  { input: "x", output: "u", slope: "uByX", tone: "extra", name: "Inside", formula: "u = 2x − 1" },
  { input: "u", output: "f", slope: "fByU", tone: "best", name: "Outside", formula: "f = u²" },
];

export default function tangent(stage) {
  const plots = LINKS.map(({ input, output, formula }) => {
    const description = `${output} against ${input}, with its tangent`;
    return stage.plot({
      description,
      x: AXES[input],
      y: { ...AXES[output], label: formula },
      gutter: 2.9,
    });
  });
  const x = slider(stage, { label: "x", choices: XS, value: 1.5 });
  const move = ([to]) => (x.value = snap(to));
  const place = handle(stage, plots[0], { label: "Point on the curve", tone: "model", x: X, move });
  pressable(stage, plots[0], move);
  pressable(stage, plots[1], move);
  pressable(stage, plots[2], ([u]) => move([(u + 1) / 2]));

  return () => {
    const at = chain(x.value);
    LINKS.forEach((link, index) => drawLink(plots[index], link, at));
    place([at.x, at.f], `x = ${rounded(at.x)}`);
    const [whole, inner, outer] = LINKS.map(({ slope, tone }) => toned(tone, rounded(at[slope])));
    stage.say([["df/dx = df/du · du/dx = ", outer, " × ", inner, " = ", whole]], meaning(at));
  };
}

function drawLink(plot, { input, output, slope, tone, name }, at) {
  const point = (link) => [link[input], link[output]];
  const [across, up] = point(at);
  plot.title = [[`${name}: slope ${rounded(at[slope])}`, tone]];
  plot.clear();
  plot.path(
    [
      [across, plot.y.range[0]],
      [across, up],
      [plot.x.range[0], up],
    ],
    "context dotted",
  );
  plot.path(XS.map(chain).map(point), "ink thin");
  const reach = (plot.x.range[1] - plot.x.range[0]) / 5;
  plot.curve(
    [across - reach, across + reach],
    (to) => up + at[slope] * (to - across),
    `${tone} thick`,
  );
  plot.dots([[across, up]], `${tone} current`, 0.36);
}

function meaning({ x, u, fByU, fByX }) {
  const where = `At x = ${rounded(x)}, u = ${rounded(u)}.`;
  if (fByX === 0) return `${where} The outside is flat here, so the whole curve is too.`;
  return `${where} A tiny nudge to x is doubled in u, then multiplied by ${rounded(fByU)} in f.`;
}
