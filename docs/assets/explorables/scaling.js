// The same fit by descent on raw and on standardised heights, with and without momentum.
import { slider } from "./controls.js";
import { fixed } from "./format.js";
import { descend, excess, unstandardise } from "./maths.js";
import { drawBowl, drawLine, drawRoute } from "./pictures.js";
import { LOG, LOG_FROM_ZERO, wholeSpread } from "./scales.js";
import { toned } from "./stage.js";
import { timeline } from "./timeline.js";

const UPDATES = 100000;
const CLOSE = 0.1; // how near to the least cost counts as having arrived
const BETAS = [0, 0.5, 0.8, 0.9, 0.95, 0.98, 0.99, 0.995];
const STEPS = {
  range: [0, UPDATES],
  ticks: [0, 100, 10000],
  label: "step",
  spacing: LOG_FROM_ZERO,
};
const EXCESS = {
  range: [0.01, 1e5],
  ticks: [0.1, 10, 1000],
  label: "J above its least",
  spacing: LOG,
};
const DRAWN = wholeSpread(STEPS, 500);
const RAW = {
  name: "raw",
  tone: "extra",
  rates: [1e-6, 5e-6, 1e-5, 2e-5, 3e-5, 4e-5, 5e-5, 6e-5, 7e-5, 8e-5, 1e-4, 2e-4],
  rate: 2e-5,
  w: { range: [-0.15, 1.35], ticks: [0, 0.5, 1] },
  b: { range: [-110, 25], ticks: [-80, -40, 0] },
};
const STANDARDISED = {
  name: "standardised",
  tone: "model",
  rates: [0.001, 0.01, 0.1, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 1.9, 2.1, 4],
  rate: 0.5,
  w: { range: [-70, 90], ticks: [-50, 0, 50] },
  b: { range: [-17, 175], ticks: [0, 50, 100, 150] },
};

export default function scaling(stage, values) {
  const runs = [RAW, STANDARDISED].map(({ name, tone, rates, rate, w, b }) => ({
    name,
    tone,
    bowl: values[name],
    rate: slider(stage, { label: `α, ${name}`, choices: rates, value: rate, onInput: rerun }),
    map: stage.plot({
      title: [[name, tone]],
      description: `The route over the cost's contours, with ${name} heights`,
      x: { ...w, label: "slope w" },
      y: { ...b, label: "intercept b" },
    }),
  }));
  const [raw, standardised] = runs;
  const data = stage.plot({
    description: "Some of the people, with each descent's line at this step",
    x: { range: [140, 195], ticks: [150, 170, 190], label: "height (cm)" },
    y: { range: [-5, 160], ticks: [0, 50, 100, 150], label: "mass (kg)" },
  });
  const history = stage.plot({
    description: "Each descent's cost",
    x: STEPS,
    y: EXCESS,
    gutter: 3.9,
  });
  const beta = slider(stage, { label: "momentum β", choices: BETAS, value: 0, onInput: rerun });
  const time = timeline(stage, STEPS);

  function rerun() {
    for (const run of runs) {
      run.path = descend(run.bowl, [0, 0], run.rate.value, UPDATES, beta.value);
      run.outcome = outcome(run);
    }
  }
  rerun();

  return () => {
    keepCirclesRound(standardised);
    history.clear();
    const lines = runs.map((run) => drawRun(run, history, time.step));
    data.clear();
    data.dots(values.points, "data faint", 0.12);
    drawLine(data, lines[0], raw.tone);
    drawLine(data, unstandardise(lines[1], values.mean, values.spread), standardised.tone);
    stage.say(
      runs.map(({ name, tone, outcome }) => [toned(tone, `${name}: `), outcome]),
      `Steps until the cost stays within ${CLOSE} of its least.`,
    );
  };
}

/** Draws the run up to `step`, and returns the line that it has reached. */
function drawRun({ tone, bowl, map, path }, history, step) {
  const now = Math.min(step, path.length - 1);
  const taken = [...DRAWN.filter((earlier) => earlier < now), now];
  const height = (at) => Math.max(excess(bowl, path[at]), EXCESS.range[0] / 2);
  map.clear();
  drawBowl(map, bowl);
  drawRoute(
    map,
    bowl,
    taken.map((at) => path[at]),
    tone,
  );
  history.curve(taken, height, `${tone} route`);
  history.dots([[now, height(now)]], `${tone} current`, 0.36);
  return path[now];
}

/** Give a unit of w as many pixels as a unit of b. */
function keepCirclesRound({ map, bowl }) {
  map.clear();
  const [low, high] = map.y.range;
  const half = ((high - low) * map.box.width) / map.box.height / 2;
  map.x.range = [bowl.best[0] - half, bowl.best[0] + half];
}

function outcome({ bowl, path }) {
  if (path.length <= UPDATES) return "diverges";
  const settled = path.findLastIndex((line) => excess(bowl, line) > CLOSE) + 1;
  return settled > UPDATES ? `over ${fixed(UPDATES)}` : fixed(settled);
}
