// Raise a polynomial's degree: the training error only falls, but the test error turns and climbs.
import { slider } from "./controls.js";
import { rounded } from "./format.js";
import { pressable } from "./handle.js";
import { polynomial } from "./maths.js";
import { clamp, LOG, spread } from "./scales.js";
import { toned } from "./stage.js";

const X = { range: [-1, 1], ticks: [-1, 0, 1], label: "x" };
const Y = { range: [-2, 2], ticks: [-2, -1, 0, 1, 2], label: "y" };
const DEGREE = { range: [-0.5, 12.5], ticks: [0, 3, 6, 9, 12], label: "degree" };
const ERROR = {
  range: [0.003, 20],
  ticks: [0.01, 0.1, 1, 10],
  label: "MSE (log scale)",
  spacing: LOG,
};
const XS = spread(X, 500);

export default function polynomials(stage, { train, test, fits }) {
  const data = stage.plot({
    title: [
      ["training", "data"],
      ["test", "extra"],
      ["fit", "model"],
      ["truth", "best"],
    ],
    description: "The points and the fitted curve",
    x: X,
    y: Y,
  });
  const errors = stage.plot({
    title: [
      ["training", "data"],
      ["test", "extra"],
    ],
    description: "Training and test error at each degree",
    x: DEGREE,
    y: ERROR,
    gutter: 3.6,
  });
  const degrees = [...fits.keys()];
  const degree = slider(stage, { label: "degree", choices: degrees, value: 3 });
  pressable(stage, errors, ([at]) => (degree.value = clamp(Math.round(at), [0, degrees.at(-1)])));
  const best = degrees.reduce((a, b) => (fits[b].test < fits[a].test ? b : a));

  return () => {
    const fit = fits[degree.value];
    // A high degree leaves the picture by millions of pixels, which browsers draw badly.
    const height = (x) => clamp(polynomial(fit.coefficients, x), [-100, 100]);
    data.clear();
    data.dots(test, "extra faint", 0.15);
    data.curve(XS, (x) => Math.sin(Math.PI * x), "best dashed thin");
    for (const [x, y] of train)
      data.path(
        [
          [x, y],
          [x, height(x)],
        ],
        "trouble thin",
      );
    data.curve(XS, height, "model");
    data.dots(train, "data");

    errors.clear();
    errors.path(
      ERROR.range.map((error) => [degree.value, error]),
      "model band",
    );
    for (const [set, tone] of [
      ["train", "data"],
      ["test", "extra"],
    ]) {
      const points = fits.map((each, index) => [index, each[set]]);
      errors.path(points, tone);
      errors.dots(points, tone, 0.17);
      errors.dots([points[degree.value]], `${tone} current`, 0.36);
    }
    errors.star([best, fits[best].test], "best");
    if (fit.test > ERROR.range[1]) {
      errors.label([degree.value, ERROR.range[1]], "↑", "extra bold middle", [0, 0.6]);
    }

    stage.say(
      [
        ["training MSE ", toned("data", rounded(fit.train, 2))],
        ["test MSE ", toned("extra", rounded(fit.test, 2))],
      ],
      verdict(degree.value, best, fit.test / fits[best].test),
    );
  };
}

function verdict(degree, best, ratio) {
  if (degree === best) return "About right: no degree does better on the test points.";
  if (degree < best) return "Underfitting: the curve is too stiff to follow the wave.";
  if (ratio < 1.5) return "A little closer to the training points, but no better on new ones.";
  return `Overfitting: the test error is ${rounded(ratio, 2)} times that of degree ${best}.`;
}
