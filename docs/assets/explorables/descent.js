// One descent seen three ways: on the cost's contours, as a line, and as a falling cost.
import { button, slider } from "./controls.js";
import { equation, fixed, steps } from "./format.js";
import { handle, pressable } from "./handle.js";
import { cost, descend } from "./maths.js";
import { drawBowl, drawLine, drawRoute, SMALL_SALARIES } from "./pictures.js";
import { LOG, LOG_FROM_ZERO } from "./scales.js";
import { toned } from "./stage.js";
import { timeline } from "./timeline.js";

const [START, RATE, UPDATES] = [[0, 0], 0.02, 2000];
const RATES = [
  0.0001, 0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.015, 0.02, 0.025, 0.03, 0.035, 0.04, 0.045,
  0.05, 0.055, 0.058, 0.059, 0.06, 0.062, 0.065, 0.07,
];
const W = { range: [-4, 24], ticks: [0, 5, 10, 15, 20], label: "slope w", step: 0.5 };
const B = { range: [-10, 70], ticks: [0, 20, 40, 60], label: "intercept b", step: 2 };
const STEPS = {
  range: [0, UPDATES],
  ticks: [0, 10, 100, 1000],
  label: "step",
  spacing: LOG_FROM_ZERO,
};
const COST = { range: [7, 30000], ticks: [10, 100, 1000], label: "cost J", spacing: LOG };

export default function descent(stage, { points, bowl }) {
  const map = stage.plot({
    description: "The descent's route over the cost's contours",
    x: W,
    y: B,
  });
  const data = stage.plot({
    description: "The salaries, with the line at this step",
    ...SMALL_SALARIES,
  });
  const history = stage.plot({
    description: "The cost at each step",
    x: STEPS,
    y: COST,
    gutter: 3.9,
  });

  let start = START;
  const move = (point) => (start = point);
  const placeStart = handle(stage, map, { label: "Starting line", tone: "ink", x: W, y: B, move });
  pressable(stage, map, move);
  const rate = slider(stage, { label: "learning rate α", choices: RATES, value: RATE });
  const time = timeline(stage, STEPS);
  button(stage, "Step", () => time.goTo((time.step % UPDATES) + 1));
  button(stage, "Reset", () => {
    [start, rate.value] = [START, RATE];
    time.goTo(0);
  });

  return () => {
    const path = descend(bowl, start, rate.value, UPDATES);
    const costs = path.map((line, step) => [step, cost(bowl, line)]);
    const route = path.slice(0, time.step + 1);
    const [line, [step, J]] = [route.at(-1), costs[route.length - 1]];
    const tone = rate.value > bowl.rateLimit ? "trouble" : "model";

    map.clear();
    drawBowl(map, bowl);
    if (tone === "model") map.path(path, "model route faint");
    drawRoute(map, bowl, route, tone);
    map.label(bowl.best, "best", "best bold", [0.9, -0.5]);
    map.label(start, "start", "middle", [0, start[1] < B.range[1] - 15 ? -1.6 : 1.6]);
    placeStart(start, `w = ${fixed(start[0], 1)}, b = ${fixed(start[1], 1)}`);

    data.clear();
    for (const earlier of route.slice(0, -1).slice(0, 12))
      drawLine(data, earlier, `${tone} thin faint`);
    drawLine(data, bowl.best, "best dashed thin");
    drawLine(data, line, tone);
    data.dots(points, "data", 0.21);

    history.clear();
    history.curve(STEPS.range, () => bowl.least, "best dashed thin");
    history.path(costs, `${tone} faint`);
    history.path(costs.slice(0, route.length), tone);
    history.dots([[step, J]], `${tone} current`, 0.36);

    stage.say(
      [
        [`step ${fixed(step)}`],
        [toned(tone, equation(line))],
        [`J = ${fixed(J, J < 1000 ? 1 : 0)}`],
      ],
      verdict(bowl, rate.value, costs),
    );
  };
}

function verdict({ least, rateLimit }, rate, costs) {
  if (rate > rateLimit) {
    const taken = steps(costs.length - 1);
    return `Diverging: each overshoot is larger than the last. We give up after ${taken}.`;
  }
  const arrival = costs.findIndex(([, J]) => J < 1.01 * least);
  const manner = rate > rateLimit / 2 ? "It zigzags, and gets" : "It gets";
  if (arrival >= 0) return `${manner} within 1% of the least cost in ${steps(arrival)}.`;
  return `Too slow: not within 1% of the least cost after ${steps(UPDATES)}.`;
}
