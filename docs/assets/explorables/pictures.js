// Drawings that several explorables share.
import { contour, excess, predict } from "./maths.js";

export const YEARS = { range: [0, 10.5], ticks: [0, 2, 4, 6, 8, 10], label: "experience (years)" };
export const PAY = { range: [30, 115], ticks: [40, 60, 80, 100], label: "pay ($1,000 a year)" };
export const SMALL_SALARIES = {
  x: { ...YEARS, ticks: [0, 5, 10] },
  y: { range: [-8, 125], ticks: [0, 50, 100], label: "pay ($1,000)" },
};

export function drawLine(plot, line, style) {
  plot.curve(plot.x.range, (x) => predict(line, x), style);
}

/** The cost from above, shaded deeper towards its lowest point. */
export function drawBowl(plot, bowl, rings = 9) {
  const corners = plot.x.range.flatMap((w) => plot.y.range.map((b) => [w, b]));
  const depth = Math.max(...corners.map((corner) => excess(bowl, corner)));
  for (let ring = 0.5; ring < rings; ring++) {
    // Squared steps in cost put the rings at even distances.
    plot.path(contour(bowl, bowl.least + depth * (ring / rings) ** 2), "contour");
  }
}

/** A descent's route to the star, with a dot for each early step and one where it has got to. */
export function drawRoute(plot, bowl, route, tone) {
  plot.path(route, `${tone} route`);
  plot.dots(route.slice(0, 11), tone, 0.17);
  plot.dots(route.slice(-1), `${tone} current`, 0.36);
  plot.star(bowl.best, "best");
}
