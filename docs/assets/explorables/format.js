// Numbers as the book prints them: a true minus sign, commas, and never "−0".

const written = (value, options) =>
  value.toLocaleString("en-GB", { signDisplay: "negative", ...options }).replace("-", "−");

export const fixed = (value, places = 0) =>
  written(value, { minimumFractionDigits: places, maximumFractionDigits: places });

export const rounded = (value, digits = 3) => written(value, { maximumSignificantDigits: digits });

export function powerOfTen(value) {
  const power = Math.round(Math.log10(value));
  return `10${String(power).replace(/./g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit] ?? "⁻")}`;
}

export const percent = (share) => `${fixed(100 * share)}%`;

export const equation = ([w, b]) =>
  `ŷ = ${fixed(w, 2)}x ${b < 0 ? "−" : "+"} ${fixed(Math.abs(b), 1)}`;

export const steps = (count) => `${fixed(count)} ${count === 1 ? "step" : "steps"}`;
