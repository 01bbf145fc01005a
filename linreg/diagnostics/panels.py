"""The residual plots: one panel for each check."""

from typing import TYPE_CHECKING

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator
from scipy.special import ndtr, ndtri

from linreg.diagnostics.checks import LARGE_COOKS_DISTANCE, LARGE_VIF, Check, Direction
from linreg.diagnostics.wording import factor

if TYPE_CHECKING:
    from linreg.diagnostics.report import Report

MOST_DOTS = 600
MOST_BARS = 6
RESIDUAL = "residual / s"


def draw(report: "Report") -> Figure:
    """Six panels, with the residuals in units of their standard deviation s."""
    if not report.residual_std > 0:
        raise ValueError("The fit is exact, so there are no residuals to plot.")
    z = report._r / np.sqrt(report._estimate.variance)
    prediction = Direction("prediction ŷ", report.fitted[report._rows])
    shown = _sample(z, report.cooks_distance[report._rows])
    figure, grid = plt.subplots(3, 2, figsize=(6, 7.4), layout="constrained")
    axes = grid.ravel()
    _trend(axes[0], report.linearity._along or prediction, z, shown, RESIDUAL, expected=0)
    _trend(axes[1], Direction("row", report._rows), z, shown, RESIDUAL, expected=0)
    _quantiles(axes[2], z)
    along = report.constant_variance._along or prediction
    _trend(axes[3], along, np.abs(z), shown, f"size of {RESIDUAL}", expected=np.abs(z).mean())
    _inflation(axes[4], report.names, report.vif)
    _influence(axes[5], report, z, shown)
    for ax, check in zip(axes, report.checks, strict=True):
        _title(ax, check)
    note = "Orange lines join local averages. Dashes show the ideal, or the limit."
    if len(shown) < len(z):
        note += f"\nDots are a sample of the {len(z):,} rows, with the most extreme added."
    figure.supxlabel(note, fontsize="small")
    return figure


def _sample(z: np.ndarray, cooks_distance: np.ndarray) -> np.ndarray:
    """Few enough rows to draw quickly, never without the ones that matter most."""
    if len(z) <= MOST_DOTS:
        return np.arange(len(z))
    typical = np.random.default_rng(0).choice(len(z), MOST_DOTS - 10, replace=False)
    extreme = [np.argpartition(values, -5)[-5:] for values in (np.abs(z), cooks_distance)]
    return np.unique(np.concatenate([typical, *extreme]))


def _dots(ax: Axes, x: np.ndarray, y: np.ndarray) -> None:
    size, alpha = (4.5, 0.9) if len(x) <= 60 else (3, 0.45)
    ax.plot(x, y, "o", color="C0", markersize=size, markeredgewidth=0, alpha=alpha)
    ax.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    ax.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))


def _trend(
    ax: Axes, along: Direction, y: np.ndarray, shown: np.ndarray, label: str, expected: float
) -> None:
    x = along.values
    _dots(ax, x[shown], y[shown])
    ax.axhline(expected, color="C5", linewidth=1, linestyle="--")
    bins = int(np.clip(np.sqrt(len(x)) / 2, 3, 12))
    edges = np.quantile(x[shown], np.arange(1, bins) / bins)
    groups = np.searchsorted(edges, x)
    counts = np.bincount(groups)
    means = [np.bincount(groups, values)[counts > 0] / counts[counts > 0] for values in (x, y)]
    ax.plot(*means, color="C1")
    ax.set_xlabel(_short(along.name, 26), parse_math=False)
    ax.set_ylabel(label)


def _quantiles(ax: Axes, z: np.ndarray) -> None:
    n = len(z)
    ranks = np.arange(n)
    if n > MOST_DOTS:  # evenly spaced along the axis, which keeps every row in the far tails
        spaced = np.linspace(ndtri(0.5 / n), -ndtri(0.5 / n), MOST_DOTS // 2)
        ranks = np.unique(np.minimum(ndtr(spaced) * n, n - 1).astype(int))
    normal = ndtri((ranks + 0.5) / n)
    _dots(ax, normal, np.sort(z)[ranks])
    ax.plot(normal[[0, -1]], normal[[0, -1]], color="C5", linewidth=1, linestyle="--")
    ax.set(xlabel="expected if normal", ylabel=RESIDUAL)


def _inflation(ax: Axes, names: list[str], vif: np.ndarray) -> None:
    """Bars with their names above them, so that a long name cannot squeeze the other panels."""
    largest = np.argsort(-vif, kind="stable")[:MOST_BARS]
    end = max(2 * LARGE_VIF, 2 * vif[np.isfinite(vif)].max(initial=1))
    for place, j in enumerate(largest):
        colour = "C2" if vif[j] >= LARGE_VIF else "C0"
        ax.plot([1, min(vif[j], end)], [place, place], color=colour, linewidth=4)
        label = f"{_short(names[j], 18)}: {factor(vif[j])}"
        ax.text(1, place - 0.14, label, fontsize="small", va="bottom", parse_math=False)
    ax.axvline(LARGE_VIF, color="C5", linewidth=1, linestyle="--", alpha=0.5, zorder=0)
    title = "VIF" if len(vif) <= MOST_BARS else f"VIF, largest {MOST_BARS} of {len(vif):,}"
    ax.set(xscale="log", xlim=(0.9, end), ylim=(len(largest) - 0.5, -1), yticks=[], xlabel=title)
    ax.xaxis.set_major_formatter("{x:g}")
    ax.xaxis.set_major_locator(LogLocator(numticks=4))
    ax.minorticks_off()
    ax.spines["left"].set_visible(False)


def _influence(ax: Axes, report: "Report", z: np.ndarray, shown: np.ndarray) -> None:
    rows = report._rows[shown]
    h, z, distance = report.leverage[rows], z[shown], report.cooks_distance[rows]
    _dots(ax, h, z)
    ax.xaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
    ax.set(xlim=(0, 1.15 * h.max() or 1), ylim=1.3 * np.abs(z).max() * np.array([-1, 1]))
    grid = np.linspace(0, min(ax.get_xlim()[1], 1), 100)[1:]
    limit = (1 - grid) * np.sqrt(LARGE_COOKS_DISTANCE * (report.n - report.df_resid) / grid)
    ax.plot(grid, limit, grid, -limit, color="C5", linewidth=1, linestyle="--")
    heavy = distance >= LARGE_COOKS_DISTANCE
    ax.plot(h[heavy], z[heavy], "o", color="C2", markersize=6)
    worst = distance.argmax()
    if heavy.any():
        ax.annotate(
            f"row {rows[worst]}",
            (h[worst], z[worst]),
            xytext=(2, 12),
            textcoords="offset points",
            ha="right",
            va="center",
            color="C2",
            fontsize="small",
        )
    ax.set(xlabel="leverage", ylabel=RESIDUAL)


def _title(ax: Axes, check: Check) -> None:
    title = ax.set_title(f"{check.name}: {check.verdict}", fontsize="medium")
    if check.verdict == "trouble":
        title.set_color("C2")


def _short(name: str, most: int) -> str:
    return name if len(name) <= most else name[: most - 1] + "…"
