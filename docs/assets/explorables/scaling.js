// The same fit by descent on raw and on standardised heights, with as much momentum as you like.
import { slider } from "./controls.js";
import { toned } from "./elements.js";
import { fixed, percent, rounded, steps } from "./format.js";
import { cost, descend, unstandardise } from "./maths.js";
import { drawBowl, drawLine, drawRoute } from "./pictures.js";
import { LOG, LOG_FROM_ZERO, wholeSpread } from "./scales.js";
import { timeline } from "./timeline.js";

const UPDATES = 100000;
const SHARES = [0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 1.05];
const BETAS = [0, 0.5, 0.8, 0.9, 0.95, 0.98, 0.99, 0.995];
const STEPS = { range: [0, UPDATES], ticks: [0, 100, 10000], label: "step", spacing: LOG_FROM_ZERO };
const DRAWN = wholeSpread(STEPS, 500);
const CLOSE = 0.1; // how near to the least cost counts as having arrived

export default function scaling(stage, { points, raw, standardised, mean, spread }) {
  const map = (title, w, b) =>
    stage.plot({
      title,
      description: `${title}: the route over the cost's contours`,
      x: { ...w, label: "slope w" },
      y: { ...b, label: "intercept b" },
    });
  const rawMap = map("Raw", { range: [-0.2, 1.4], ticks: [0, 0.5, 1] }, { range: [-115, 30], ticks: [-80, -40, 0] });
  const roundMap = map("Standardised", { range: [-1, 1], ticks: [-50, 0, 50] }, { range: [-15, 150], ticks: [0, 50, 100] });
  const runs = [
    { name: "raw", tone: "extra", bowl: raw, plot: rawMap, inCentimetres: (line) => line },
    { name: "standardised", tone: "model", bowl: standardised, plot: roundMap, inCentimetres: (line) => unstandardise(line, mean, spread) },
  ];
  const data = stage.plot({
    description: "Some of the people, with each descent's line at this step",
    x: { range: [140, 195], ticks: [150, 170, 190], label: "height (cm)" },
    y: { range: [-5, 160], ticks: [0, 50, 100, 150], label: "weight (kg)" },
  });
  const history = stage.plot({
    description: "How far each descent's cost is above the least, at each step",
    x: STEPS,
    y: { range: [0.01, 20000], ticks: [0.1, 10, 1000], label: "J above least", spacing: LOG, format: String },
    gutter: 3.7,
  });

  const ofLimit = (share) => `${percent(share)} of limit`;
  const share = slider(stage, { label: "learning rate α", choices: SHARES, value: 0.3, format: ofLimit, onInput: rerun });
  const beta = slider(stage, { label: "momentum β", choices: BETAS, value: 0, format: rounded, onInput: rerun });
  const time = timeline(stage, STEPS);

  function rerun() {
    for (const run of runs) {
      run.rate = share.value * run.bowl.rateLimit;
      run.path = descend(run.bowl, [0, 0], run.rate, UPDATES, beta.value);
      run.excess = run.path.map((line) => cost(run.bowl, line) - run.bowl.least);
    }
  }
  rerun();

  return () => {
    keepCirclesRound(roundMap, standardised.best[0]);
    data.clear();
    data.dots(points, "data faint", 0.12);
    history.clear();
    for (const { tone, bowl, plot, path, excess, inCentimetres } of runs) {
      const now = Math.min(time.step, path.length - 1);
      const taken = [...DRAWN.filter((step) => step < now), now];
      const height = (step) => Math.max(excess[step], history.y.range[0] / 2);
      plot.clear();
      drawBowl(plot, bowl);
      drawRoute(plot, taken.map((step) => path[step]), tone);
      drawLine(data, inCentimetres(path[now]), tone);
      history.curve(taken, height, `${tone} route`);
      history.dots([[now, height(now)]], `${tone} current`, 0.36);
    }
    stage.say(
      runs.map(({ name, tone, rate }) => [toned(tone, name), ` α = ${rounded(rate, 2)}`]),
      `To settle within ${CLOSE} of the least cost: ${runs.map(outcome).join("; ")}.`,
    );
  };
}

/** Give a unit of w as many pixels as a unit of b. */
function keepCirclesRound(plot, centre) {
  plot.clear();
  const [low, high] = plot.y.range;
  const half = ((high - low) * plot.box.width) / plot.box.height / 2;
  plot.x.range = [centre - half, centre + half];
}

function outcome({ name, path, excess }) {
  if (path.length <= UPDATES) return `${name} diverges`;
  const settled = excess.findLastIndex((above) => above > CLOSE) + 1;
  return `${name} takes ${settled > UPDATES ? `over ${fixed(UPDATES)} steps` : steps(settled)}`;
}
