// Four stopping rules watch the same descent. Only one of them cares about the units of y.
import { slider } from "./controls.js";
import { toned } from "./elements.js";
import { fixed, rounded, steps } from "./format.js";
import { descend, largestGap } from "./maths.js";
import { drawLine, PAY, YEARS } from "./pictures.js";
import { timeline } from "./timeline.js";

const STEPS = { range: [0, 3500] };
const FAR = 1000; // dollars: a line that is further than this from the best is plainly wrong

export default function stoppingRace(stage, { points, bowl, rate, factors, lanes }) {
  // New units stretch the whole descent alike, so one route serves for all of them.
  const path = descend(bowl, [0, 0], rate, STEPS.range[1]);
  const views = lanes.map(({ reason }) => ({
    track: stage.plot({ description: `How far "${reason}" runs`, x: STEPS, y: { range: [0, 1] }, gutter: 0.5 }),
    data: stage.plot({
      description: `The line that "${reason}" ends with`,
      x: { range: YEARS.range, ticks: [] },
      y: { range: [-8, PAY.range[1]], ticks: [] },
      gutter: 0.2,
    }),
  }));
  const format = (by) => `× ${rounded(by)}`;
  const factor = slider(stage, { label: "units of y", choices: factors, value: 1, format });
  const time = timeline(stage, STEPS);

  return () => {
    const runners = lanes.map(({ stops, ...rule }) => {
      const stop = stops[factors.indexOf(factor.value)];
      const step = Math.min(stop, time.step);
      const off = 1000 * largestGap(points, path[step], bowl.best);
      const stopped = step === stop;
      const tone = !stopped ? "model" : off > FAR ? "trouble" : off < 0.01 ? "best" : "model";
      return { ...rule, step, stopped, off, tone };
    });
    runners.forEach((runner, lane) => {
      const { track, data } = views[lane];
      drawTrack(track, runner);
      data.clear();
      data.dots(points, "data", 0.13);
      drawLine(data, bowl.best, "best dashed thin");
      drawLine(data, path[runner.step], runner.tone);
    });
    const salary = rounded(points[0][1] * factor.value);
    stage.say(
      [["a pay of $", fixed(1000 * points[0][1]), " is written ", toned("data", `y = ${salary}`)]],
      verdict(runners, time.step),
    );
  };
}

function drawTrack(track, { reason, setting, step, stopped, off, tone }) {
  const result = `${stopped ? "stops after " : ""}${steps(step)}`;
  track.clear();
  track.curve(STEPS.range, () => 0.5, "context rail");
  track.curve([0, step], () => 0.5, `${tone} run`);
  track.dots([[step, 0.5]], `${tone} ${stopped ? "current" : "target"}`, 0.4);
  const [start, end] = STEPS.range.map((at) => [at, 0.5]);
  track.label(start, reason, "bold", [-0.4, -1.15]);
  track.label(end, setting, "context end", [0, -1.15]);
  track.label(start, result, "", [-0.4, 1.2]);
  track.label(end, `${dollars(off)} off`, `${tone} bold end`, [0, 1.2]);
  track.svg.setAttribute("aria-label", `${reason}, ${setting}: ${result}, ${dollars(off)} off`);
}

const dollars = (amount) => (amount < 0.01 ? "< 1¢" : `$${amount < 1 ? fixed(amount, 2) : rounded(amount, 2)}`);

function verdict(runners, step) {
  const stopped = runners.filter((runner) => runner.stopped);
  if (!stopped.length) return `After ${steps(step)}, no rule has called a halt.`;
  const first = stopped.reduce((a, b) => (b.step < a.step ? b : a));
  return `“${first.reason}” stops first, with predictions up to ${dollars(first.off)} from the best line’s.`;
}
