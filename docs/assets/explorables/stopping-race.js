// Four stopping rules watch the same descent, in whatever units of y the reader chooses.
import { slider } from "./controls.js";
import { fixed, powerOfTen, rounded, steps } from "./format.js";
import { descend, excess, largestGap } from "./maths.js";
import { drawLine, SMALL_SALARIES } from "./pictures.js";
import { LOG, wholeSpread } from "./scales.js";
import { toned } from "./stage.js";
import { timeline } from "./timeline.js";

const STEPS = { range: [0, 3500], ticks: [0, 1500, 3000], label: "step" };
const EXCESS = { range: [1e-16, 1e4], ticks: [1e-15, 1e-9, 1e-3, 1e3], label: "J above its least" };
const DRAWN = [0, 1, 2, 3, ...wholeSpread(STEPS, 175).slice(1)];
const TONES = ["trouble", "extra", "best", "data"];

export default function stoppingRace(stage, { points, bowl, rate, factors, lanes }) {
  // New units stretch the whole descent alike, so one route serves for all of them.
  const path = descend(bowl, [0, 0], rate, STEPS.range[1]);
  const height = (step) => excess(bowl, path[step]);

  const format = (by) => `y × ${rounded(by)}`;
  const factor = slider(stage, { label: "units", choices: factors, value: 1, format });
  const time = timeline(stage, STEPS);
  const history = stage.plot({
    description: "The falling cost, marked where each rule stops",
    x: STEPS,
    y: { ...EXCESS, spacing: LOG, format: (tick) => powerOfTen(tick * factor.value ** 2) },
    gutter: 3.9,
  });
  const data = stage.plot({ description: "The line that each rule ends with", ...SMALL_SALARIES });
  const tracks = lanes.map(() =>
    stage.plot({ x: { range: STEPS.range }, y: { range: [0, 1] }, gutter: 0.6 }),
  );

  return () => {
    const runners = lanes.map(({ stops, ...rule }, lane) => {
      const stop = stops[factors.indexOf(factor.value)];
      const step = Math.min(stop, time.step);
      const off = dollars(1000 * largestGap(points, path[step], bowl.best));
      return { ...rule, step, off, stopped: step === stop, tone: TONES[lane] };
    });

    history.clear();
    history.curve(DRAWN, height, "context faint");
    history.curve([...DRAWN.filter((step) => step < time.step), time.step], height, "context");
    data.clear();
    data.dots(points, "context", 0.19);
    for (const { step, stopped, tone } of runners.toSorted((a, b) => b.step - a.step)) {
      history.dots([[step, height(step)]], stopped ? `${tone} current` : "context target", 0.38);
      drawLine(data, path[step], stopped ? tone : "context");
    }
    runners.forEach((runner, lane) => drawTrack(tracks[lane], runner));

    const pay = points[0][1];
    stage.say(
      [
        [
          `a pay of $${fixed(1000 * pay)} is written `,
          toned("ink", `y = ${rounded(pay * factor.value)}`),
        ],
      ],
      verdict(runners, time.step),
    );
  };
}

function drawTrack(track, { reason, setting, step, stopped, off, tone }) {
  const [start, end] = STEPS.range.map((at) => [at, 0.2]);
  const name = `${reason} (${setting})`;
  const result = `${steps(step)}, ${off} off`;
  track.clear();
  track.path([start, end], "context rail");
  track.path([start, [step, 0.2]], `${tone} run ${stopped ? "" : "faint"}`);
  track.label(start, name, `${tone} bold`, [0, -1.1]);
  track.label(end, result, stopped ? "end" : "context end", [0, -1.1]);
  track.svg.ariaLabel = `${name}: ${stopped ? "stopped" : "running"} after ${result}`;
}

function dollars(amount) {
  if (amount < 0.01) return "< $0.01";
  return `$${amount < 10 ? fixed(amount, 2) : rounded(amount, 2)}`;
}

function verdict(runners, step) {
  const stopped = runners.filter((runner) => runner.stopped);
  if (!stopped.length) return `After ${steps(step)}, no rule has called a halt.`;
  const { reason, off } = stopped.reduce((a, b) => (b.step < a.step ? b : a));
  return `First to stop: ${reason}. Its predictions are up to ${off} off the best line’s.`;
}
