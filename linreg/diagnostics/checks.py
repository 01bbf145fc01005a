"""One check for each assumption.

A p-value says whether a fault is there, and with enough rows some fault always is. So each check
also measures the fault's size, and calls it trouble only if it is both clear and large.
"""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import chdtrc, stdtr

from linreg import uncertainty
from linreg.diagnostics.fit import Fit
from linreg.diagnostics.wording import factor, listed, percent

Verdict = Literal["ok", "minor", "doubtful", "trouble", "untested"]

CLEAR = 0.01  # a smaller p-value is not put down to chance
SUGGESTIVE = 0.05
LARGE_CURVE = 0.02
LARGE_CORRELATION = 0.1
LARGE_SKEW = 0.5
LARGE_SPREAD_RATIO = 1.2
LARGE_VIF = 10
LARGE_COOKS_DISTANCE = 1
FEWEST_SPARE_ROWS = 5


class Direction(NamedTuple):
    """Something to plot the residuals against: a name, and a value for each row fitted."""

    name: str
    values: np.ndarray


@dataclass(frozen=True)
class Check:
    """What one check found.

    Attributes:
        name: The assumption.
        verdict: `"ok"` if no fault shows, `"minor"` if one shows but is small, `"trouble"` if it
            is large and clear (p < 0.01), `"doubtful"` if it is large but may be chance
            (p < 0.05), or `"untested"` if these data cannot tell.
        effect: The size of the fault, as a number.
        size: The same in words.
        p_value: How often data with no such fault would look this bad. NaN if there is no test.
        finding: What the fault harms and what to try. Empty if the verdict is `"ok"`.
    """

    name: str
    verdict: Verdict
    effect: float = np.nan
    size: str = ""
    p_value: float = np.nan
    finding: str = ""
    _along: Direction | None = field(default=None, repr=False, compare=False)


def linearity(fit: Fit) -> Check:
    """Try letting the line bend, along each feature in turn and along ŷ."""
    name = "Linearity"
    if obstacle := _obstacle(fit):
        return Check(name, "untested", size=obstacle)
    curves = _curved_terms(fit)
    along = curves @ fit.A
    lengths = np.vecdot(curves, curves)
    unexplained = lengths - uncertainty.leverage(along, fit.inverse)
    new = np.flatnonzero(unexplained > 1e-10 * lengths)  # a 0/1 column has nowhere to bend
    if not len(new):
        return Check(name, "untested", size="no feature can bend")
    shares = (curves @ fit.r)[new] ** 2 / (unexplained[new] * (fit.r @ fit.r))
    share, best = float(min(shares.max(), 1)), int(new[shares.argmax()])
    term = fit.remainder(curves[best])
    # Robust as well, so that unequal variance is not mistaken for a curve.
    t = min(_added_t(fit, term), _added_robust_t(fit, term))
    p_value = min(1, len(new) * _two_sided(t, fit.df - 1))  # the best of several tries: Bonferroni
    direction = _direction(fit, best)
    remedy = (
        f"Try adding the square or cube of {direction.name}, or using its logarithm."
        if direction.name in fit.names
        else "Try the logarithm of y, or add squares and products of the features."
    )
    finding = (
        f"The residuals bend along {direction.name}, so predictions are too high in some ranges "
        f"and too low in others. {remedy}"
    )
    size = f"a bend fits {percent(share)} of the error"
    return _judge(name, share, share >= LARGE_CURVE, size, p_value, finding, direction)


def independence(fit: Fit) -> Check:
    """Breusch and Godfrey's test: does each residual help to predict the next?"""
    name = "Independence"
    if obstacle := _obstacle(fit):
        return Check(name, "untested", size=obstacle)
    previous = np.concatenate([[0], fit.r[:-1]])
    correlation = float(previous @ fit.r / (fit.r @ fit.r))
    p_value = _two_sided(_added_t(fit, fit.remainder(previous)), fit.df - 1)
    finding = (
        f"Each residual tends to {'follow' if correlation > 0 else 'oppose'} the one before, so "
        "the standard errors cannot be trusted, robust or not. If the rows run in time or in "
        "groups, add the trend, the previous y or the group as a feature. Rows sorted by y, or "
        "along a missed curve, look like this too."
    )
    size = f"neighbours correlate {correlation:z.2f}"
    return _judge(name, correlation, abs(correlation) >= LARGE_CORRELATION, size, p_value, finding)


def normality(fit: Fit) -> Check:
    """Jarque and Bera's test: are the residuals lopsided, or their tails unlike a bell curve's?"""
    name = "Normal errors"
    if obstacle := _obstacle(fit):
        return Check(name, "untested", size=obstacle)
    centred = fit.r - fit.r.mean()
    squares, n = centred**2, len(centred)
    variance = squares.mean()
    if variance <= 1e-20 * fit.variance:
        return Check(name, "untested", size="the residuals are all equal")
    skew = squares @ centred / n / variance**1.5
    kurtosis = squares @ squares / n / variance**2 - 3
    departure = float(np.hypot(skew, kurtosis / 2))
    p_value = chdtrc(2, n * departure**2 / 6)
    if abs(skew) > min(LARGE_SKEW, abs(kurtosis) / 2):
        shape = f"a long tail on the {'high' if skew > 0 else 'low'} side"
    else:
        shape = f"{'heavier' if kurtosis > 0 else 'lighter'} tails than a bell curve"
    harmed = (
        "Prediction intervals suffer; with this many rows the coefficients' intervals hardly do."
        if fit.df >= 100
        else "Prediction intervals suffer, and with so few rows the coefficients' intervals may."
    )
    remedy = (
        "Try the logarithm of y, and look at the largest residuals."
        if "high" in shape
        else "Look for mistaken values, or for a group that the features leave out."
    )
    finding = f"The residuals have {shape}. {harmed} {remedy}"
    size = f"skew {skew:z.1f}, excess kurtosis {kurtosis:z.1f}"
    return _judge(name, departure, departure >= LARGE_SKEW, size, p_value, finding)


def constant_variance(fit: Fit) -> Check:
    """Koenker's form of the Breusch-Pagan test: do the features predict the squared residuals?"""
    name = "Equal variance"
    if obstacle := _obstacle(fit):
        return Check(name, "untested", size=obstacle)
    squares = fit.r**2
    excess = squares - squares.mean()
    trend, rank = fit.unweighted_trend(excess)
    if rank == 0:
        return Check(name, "untested", size="no feature varies")
    if excess @ excess <= 1e-20 * (squares @ squares):
        trend = excess = np.zeros_like(excess)  # residuals of one size: the rest is rounding
    p_value, ratio = _spread_test(squares, excess, trend, rank)
    harm = (
        "The coefficients stay unbiased, but their standard errors and all the intervals are off. "
        "Use .robust() for the coefficients; for predictions try weights, or the logarithm of y."
    )
    direction = _direction(fit, _most_related(fit, excess))
    finding = f"The spread of the residuals changes with {direction.name}. {harm}"
    check = _judge_spread(name, ratio, p_value, finding, direction)
    if check.verdict == "trouble":
        return check
    # That test is blind to a bow tie, narrow in the middle and wide at both ends.
    far = fit.h / fit.weights
    far -= far.mean()
    if far @ far <= 1e-20 * (fit.h @ fit.h):
        return check
    far_p, far_ratio = _spread_test(squares, excess, far * (far @ excess) / (far @ far), 1)
    if far_p >= CLEAR / 2 or far_ratio < LARGE_SPREAD_RATIO:
        return check
    finding = (
        "The spread of the residuals differs between typical rows and unusual ones, which the "
        f"p-value shown, a test for a steady trend, can miss. {harm}"
    )
    return Check(name, "trouble", far_ratio, _spread_size(far_ratio), p_value, finding)


def collinearity(vif: np.ndarray, names: list[str]) -> Check:
    """The largest variance inflation factor."""
    name = "Collinearity"
    largest = float(vif.max())
    if np.isinf(largest):
        lost = listed([names[j] for j in np.flatnonzero(np.isinf(vif))])
        finding = (
            f"The data cannot identify a coefficient for {lost}: other values fit just as well. "
            "A column is constant, or is made from others, or there are too few rows. Drop a "
            "column; for a category, leave out one level."
        )
        return Check(name, "trouble", largest, "a column is redundant", finding=finding)
    size = f"largest VIF {factor(largest)}"
    if largest < LARGE_VIF:
        return Check(name, "ok", largest, size)
    tangled = listed([names[j] for j in np.flatnonzero(vif >= LARGE_VIF)])
    finding = (
        f"The other features nearly determine {tangled}, which widens standard errors up to "
        f"{factor(largest**0.5)} times. The intervals allow for this, and predictions for similar "
        "rows are unharmed. To read the coefficients, drop or combine features, or centre one "
        "before squaring it."
    )
    return Check(name, "trouble", largest, size, finding=finding)


def influence(fit: Fit) -> Check:
    """The largest Cook's distance."""
    name = "Influence"
    if obstacle := _obstacle(fit, fewest=1):
        return Check(name, "untested", size=obstacle)
    largest = float(fit.cooks_distance.max()) if fit.k else 0.0
    size = f"largest Cook's distance {factor(largest, places=2)}"
    if largest < LARGE_COOKS_DISTANCE:
        return Check(name, "ok", largest, size)
    if np.isinf(largest):
        size = "one row decides a coefficient"
    heavy = np.flatnonzero(fit.cooks_distance >= LARGE_COOKS_DISTANCE)
    rows = fit.rows[heavy[np.argsort(-fit.cooks_distance[heavy], kind="stable")]]
    which = f"row {rows[0]}" if len(rows) == 1 else f"any of rows {listed(list(map(str, rows)))}"
    finding = (
        f"Leaving out {which} (counting from 0) would change the fit a good deal. Look for a "
        "mistake there; if there is none, report the fit both with and without."
    )
    return Check(name, "trouble", largest, size, finding=finding)


def _direction(fit: Fit, column: int) -> Direction:
    """A feature by its position, or ŷ for any position past the last."""
    if column >= len(fit.names) > 1:
        return Direction("the prediction ŷ", fit.y_mean + fit.line * fit.y_unit)
    column = min(column, len(fit.names) - 1)
    return Direction(fit.names[column], fit.X[:, column].copy())


def _obstacle(fit: Fit, fewest: int = FEWEST_SPARE_ROWS) -> str:
    if fit.df < fewest:
        return "too few rows"
    return "" if fit.variance else "the fit is exact"


def _judge(
    name: str,
    effect: float,
    large: bool,
    size: str,
    p_value: float,
    finding: str,
    along: Direction | None = None,
) -> Check:
    verdict: Verdict
    if p_value >= (SUGGESTIVE if large else CLEAR):
        verdict, finding = "ok", ""
    elif not large:
        verdict, finding = "minor", "The fault is too small to matter for most purposes."
    elif p_value >= CLEAR:
        verdict, finding = "doubtful", f"This may be chance. {finding}"
    else:
        verdict = "trouble"
    return Check(name, verdict, effect, size, float(p_value), finding, along if finding else None)


def _curved_terms(fit: Fit) -> np.ndarray:
    """One candidate term to a row: a V for each feature, then a V and an S for ŷ.

    Squares and cubes would let a few far rows of a skewed feature decide the test.
    """
    p, shares = len(fit.names), fit.weights / fit.weights.sum()
    curves = np.empty((p + min(p, 2), len(fit.r)))
    curves[:p] = fit.features
    curves[p:] = fit.features[0] if p == 1 else fit.line
    curves -= (curves @ shares)[:, None]
    np.abs(curves[:-1], out=curves[:-1])
    typical = curves[-2] @ shares
    np.clip(curves[-1], -typical, typical, out=curves[-1])
    if fit.weighted:
        curves *= fit.root_weights
    return curves


def _added_t(fit: Fit, term: np.ndarray) -> float:
    """|t| for one more feature, given as the part of it that the model does not already hold."""
    explained = (term @ fit.r) ** 2 / (term @ term) if term.any() else 0
    left = max(fit.r @ fit.r - explained, 1e-30 * explained)
    return float(np.sqrt(explained / left * (fit.df - 1)))


def _added_robust_t(fit: Fit, term: np.ndarray) -> float:
    unit = term / np.sqrt(term @ term)
    slope = unit @ fit.r
    h = np.minimum(fit.h + unit**2, 1 - 1e-8)
    variance = uncertainty.sandwich(unit[:, None], np.eye(1), fit.r - slope * unit, h).item()
    return float(abs(slope) / np.sqrt(variance)) if variance else np.inf


def _two_sided(t: float, df: int) -> float:
    return float(2 * stdtr(df, -t))


def _spread_test(
    squares: np.ndarray, excess: np.ndarray, trend: np.ndarray, df: int
) -> tuple[float, float]:
    """The p-value of n R², and how much wider the residuals are where the trend is above zero."""
    noisy = trend > 0
    count = np.count_nonzero(noisy)
    if count in (0, len(noisy)):
        return 1.0, 1.0
    p_value = chdtrc(df, len(excess) * (trend @ trend) / (excess @ excess))
    wide, narrow = squares @ noisy / count, squares @ ~noisy / (len(noisy) - count)
    narrow, wide = sorted([wide, narrow])
    return float(p_value), float(np.sqrt(wide / narrow)) if narrow > 1e-20 * wide else np.inf


def _judge_spread(name: str, ratio: float, p_value: float, finding: str, along: Direction) -> Check:
    large = ratio >= LARGE_SPREAD_RATIO
    return _judge(name, ratio, large, _spread_size(ratio), p_value, finding, along)


def _spread_size(ratio: float) -> str:
    return f"noisy rows {ratio:.2f}× as wide" if ratio < 100 else "noisy rows over 100× as wide"


def _most_related(fit: Fit, values: np.ndarray) -> int:
    """The position of the feature most correlated with these centred values; ŷ comes last."""
    line = fit.line
    products = np.append(fit.features @ values, line @ values)
    spreads = np.append(np.vecdot(fit.features, fit.features), line @ line)
    return int(np.argmax(products**2 / np.maximum(spreads, np.finfo(float).tiny)))
