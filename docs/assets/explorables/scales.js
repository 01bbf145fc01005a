// How values are spaced along an axis or a slider.

export const LINEAR = { to: (value) => value, from: (place) => place };
export const LOG = { to: Math.log, from: Math.exp };
/** Like LOG, but with room for step 0. */
export const LOG_FROM_ZERO = { to: Math.log1p, from: Math.expm1 };

/** Maps `range` on to the places from `start` to `end`, and back. */
export function scale({ range, spacing = LINEAR }, start = 0, end = 1) {
  const [low, high] = range.map(spacing.to);
  const stretch = (end - start) / (high - low);
  return {
    place: (value) => start + (spacing.to(value) - low) * stretch,
    value: (place) => spacing.from(low + (place - start) / stretch),
  };
}

/** Values that cut an axis into pieces that look equal. */
export function spread(axis, pieces) {
  const { value } = scale(axis, 0, pieces);
  return Array.from({ length: pieces + 1 }, (_, index) => value(index));
}

export const wholeSpread = (axis, pieces) => [...new Set(spread(axis, pieces).map(Math.round))];

export const clamp = (value, [low, high]) => Math.min(Math.max(value, low), high);
