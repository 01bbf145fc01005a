"""Over many seeded samples, intervals cover the truth and each check fires when it should."""

import numpy as np
import pytest
from scipy.signal import lfilter

from linreg import diagnose

SLOPES = np.array([2.0, -1.0, 0.0])
TESTED = ["linearity", "independence", "normality", "constant_variance"]


def samples(count, n):
    random = np.random.default_rng(0)
    for _ in range(count):
        X = random.normal(size=(n, 3))
        yield X, X @ SLOPES + 1, random.normal(size=n)


def holds(interval, value):
    return (interval[..., 0] <= value) & (value <= interval[..., 1])


def rate(reports, check):
    return np.mean([getattr(report, check).verdict == "trouble" for report in reports])


def test_intervals_cover_95_percent_even_with_ten_rows():
    covered = []
    for X, line, noise in samples(1000, 11):
        y = line + noise
        report = diagnose(X[1:], y[1:])
        slopes = holds(report.coef_interval(), SLOPES)
        mean = holds(report.confidence_interval(X[:1]), line[0])
        single = holds(report.prediction_interval(X[:1]), y[0])
        covered.append([*slopes, holds(report.intercept_interval(), 1), *mean, *single])
    np.testing.assert_allclose(np.mean(covered, axis=0), 0.95, atol=0.02)


def test_robust_errors_or_weights_restore_coverage_under_unequal_variance():
    covered = []
    for X, line, noise in samples(400, 100):
        spread = 0.2 + np.abs(X[:, 0])
        y = line + spread * noise
        plain = diagnose(X, y)
        reports = plain, plain.robust(), diagnose(X, y, spread**-2)
        covered.append([holds(report.coef_interval()[0], SLOPES[0]) for report in reports])
    plain, robust, weighted = np.mean(covered, axis=0)
    assert plain < 0.85
    np.testing.assert_allclose([robust, weighted], 0.95, atol=0.03)


@pytest.mark.parametrize("n", [30, 300])
def test_checks_rarely_fire_on_clean_data(n):
    reports = [diagnose(X, line + noise) for X, line, noise in samples(400, n)]
    for check in [*TESTED, "collinearity", "influence"]:
        assert rate(reports, check) <= 0.03, check


def with_far_row(X, line, noise):
    X[0] = 8
    return X, np.r_[-10, (line + noise)[1:]]


FAULTS = {
    "curve": ("linearity", lambda X, f, e: (X, f + e + 0.5 * X[:, 0] ** 2)),
    "curve with no slope": ("linearity", lambda X, f, e: (X, f + e + 0.5 * X[:, 2] ** 2)),
    "interaction": ("linearity", lambda X, f, e: (X, f + e + 1.5 * X[:, 0] * X[:, 1])),
    "logarithm": ("linearity", lambda X, f, e: (np.exp(X), f + e)),
    "S shape": ("linearity", lambda X, f, e: (X, 4 * np.tanh(f - 1) + e)),
    "drift": ("independence", lambda X, f, e: (X, f + lfilter([1], [1, -0.5], e))),
    "zigzag": ("independence", lambda X, f, e: (X, f + lfilter([1], [1, 0.5], e))),
    "skew": ("normality", lambda X, f, e: (X, f + np.exp(e / 2))),
    "heavy tails": ("normality", lambda X, f, e: (X, f + np.sinh(1.2 * e))),
    "fan": ("constant_variance", lambda X, f, e: (X, f + e * np.exp(0.4 * X[:, 0]))),
    "bow tie": ("constant_variance", lambda X, f, e: (X, f + e * np.abs(X[:, 0]))),
    "near copy": ("collinearity", lambda X, f, e: (np.c_[X[:, :2], f + X[:, 2] / 5], f + e)),
    "far row": ("influence", with_far_row),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_each_fault_fires_its_own_check(fault):
    check, spoil = FAULTS[fault]
    reports = [diagnose(*spoil(*sample)) for sample in samples(60, 300)]
    assert rate(reports, check) >= 0.9
    if check not in ("linearity", "influence"):  # those two spoil the residuals for every check
        assert rate(reports, "linearity") <= 0.05


def test_a_large_table_is_not_condemned_for_trifles():
    X, line, noise = next(samples(1, 200_000))
    noise = lfilter([1], [1, -0.03], noise + 0.02 * noise**2) * (1 + 0.02 * X[:, 1])
    report = diagnose(X, line + 0.02 * X[:, 0] ** 2 + noise)
    assert [getattr(report, check).verdict for check in TESTED] == ["minor"] * 4
    assert all(getattr(report, check).p_value < 1e-6 for check in TESTED)


def test_anscombes_quartet_is_told_apart():
    """Four tables with one regression line (F. J. Anscombe, 1973)."""
    x = [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5]
    sound = diagnose(x, [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68])
    curve = diagnose(x, [9.14, 8.14, 8.74, 8.77, 9.26, 8.10, 6.13, 3.10, 9.13, 7.26, 4.74])
    stray = diagnose(x, [7.46, 6.77, 12.74, 7.11, 7.81, 8.84, 6.08, 5.39, 8.15, 6.42, 5.73])
    lever = diagnose(
        [8, 8, 8, 8, 8, 8, 8, 19, 8, 8, 8],
        [6.58, 5.76, 7.71, 8.84, 8.47, 7.04, 5.25, 12.50, 5.56, 7.91, 6.89],
    )
    assert {check.verdict for check in sound.checks} == {"ok"}
    assert curve.linearity.verdict == "trouble"
    assert "row 2 " in stray.influence.finding
    assert "row 7 " in lever.influence.finding
