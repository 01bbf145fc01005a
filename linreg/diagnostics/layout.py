"""The report as plain text for a terminal, and as HTML for a notebook."""

from html import escape
from itertools import starmap
from math import isnan
from textwrap import fill, wrap
from typing import TYPE_CHECKING, NamedTuple

from linreg.diagnostics.wording import counted, listed, probability, to_precision_of

if TYPE_CHECKING:
    from linreg.diagnostics.report import Report

WIDTH = 72
FEW_SPARE_ROWS = 30


class Table(NamedTuple):
    """Rows of cells under a header row, and for each column `<` or `>` to align it."""

    rows: list[list[str]]
    align: str


class Paragraph(NamedTuple):
    """Sentences, perhaps after a word or two that says what they are about."""

    body: str
    lead: str = ""


def text(report: "Report") -> str:
    """The report in lines of at most `WIDTH` characters."""
    return "\n\n".join(
        _text_table(part) if isinstance(part, Table) else _text_paragraph(part)
        for part in _parts(report)
    )


def html(report: "Report") -> str:
    """The report as HTML in which every name is text."""
    body = "".join(
        _html_table(part) if isinstance(part, Table) else _html_paragraph(part)
        for part in _parts(report)
    )
    # These classes stop a notebook from reading "$" in a column's name as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore" style="max-width:44em">{body}</div>'


def _parts(report: "Report") -> list[Table | Paragraph]:
    return [
        Paragraph(_summary(report)),
        _coefficients(report),
        _checks(report),
        *_findings(report),
        Paragraph(_limits(report)),
    ]


def _summary(report: "Report") -> str:
    method = "Weighted least squares" if report.weighted else "Least squares"
    rows, freedom = counted(report.n, "row"), counted(report.df_resid, "degree")
    lines = [f"{method} on {rows}, with {freedom} of freedom left."]
    if not report.df_resid:
        lines.append("Any y would fit exactly, so there are no standard errors.")
    elif isnan(report.r2):
        lines.append("R² is undefined, as y does not vary.")
    elif not report.residual_std:
        lines.append("R² is 1: the fit is exact. Was y computed from the features?")
    else:
        error = "error at weight 1" if report.weighted else "error"
        lines.append(
            f"R² is {report.r2:.3f} (adjusted {report.adjusted_r2:z.3f}). "
            f"The typical {error} is {report.residual_std:.4g}."
        )
    if not report.fit_intercept:
        lines.append("With no intercept, R² and VIF measure from zero, not from the mean.")
    if report.is_robust:
        lines.append("Standard errors are robust to unequal variance (HC3).")
        if report.df_resid and any(map(isnan, report.stderr[report.identifiable])):
            lines.append("Those marked ? rest on one row, whose noise cannot be measured.")
    return "\n".join(lines)


def _coefficients(report: "Report") -> Table:
    columns = report.names, report.identifiable, report.coef, report.stderr
    terms = list(zip(*columns, report.coef_interval(), report.p_values, strict=True))
    if report.fit_intercept:
        intercept = report.intercept_identifiable, report.intercept, report.intercept_stderr
        terms.append(
            ("(intercept)", *intercept, report.intercept_interval(), report.intercept_p_value)
        )
    header = ["Term", "Estimate", "Std error", "95% interval", "p"]
    return Table([header, *starmap(_coefficient, terms)], "<>>>>")


def _coefficient(
    name: str, identifiable: bool, value: float, error: float, interval: list[float], p: float
) -> list[str]:
    if not identifiable:
        return [name, "?", "", "not identifiable", ""]
    estimate, spread, lower, upper = to_precision_of(error, [value, error, *interval])
    if isnan(error):
        return [name, estimate, "?", "", ""]
    return [name, estimate, spread, f"{lower} to {upper}", probability(p)]


def _checks(report: "Report") -> Table:
    rows = [
        [c.name, c.verdict.replace("trouble", "TROUBLE"), c.size, probability(c.p_value)]
        for c in report.checks
    ]
    return Table([["Check", "Verdict", "Size", "p"], *rows], "<<<>")


def _findings(report: "Report") -> list[Paragraph]:
    findings = [
        Paragraph(check.finding, f"{check.name}:")
        for verdict in ("trouble", "doubtful")
        for check in report.checks
        if check.verdict == verdict
    ]
    if minor := [check.name.lower() for check in report.checks if check.verdict == "minor"]:
        lead = "Minor:"
        body = f"The data depart from {listed(minor)}, but too little to matter for most purposes."
        findings.append(Paragraph(body, lead))
    return findings


def _limits(report: "Report") -> str:
    few = " With so few rows, real faults can pass." if report.df_resid < FEW_SPARE_ROWS else ""
    return (
        "Independence is tested only in row order. No check can see a missing cause or an "
        f"unrepresentative sample.{few}"
    )


def _text_paragraph(paragraph: Paragraph) -> str:
    if paragraph.lead:
        return fill(f"{paragraph.lead} {paragraph.body}", WIDTH, subsequent_indent="  ")
    return "\n".join(fill(line, WIDTH) for line in paragraph.body.split("\n"))


def _text_table(table: Table) -> str:
    """Columns two spaces apart. A name too long for the first gets lines of its own."""
    widths = [max(map(len, column)) for column in zip(*table.rows, strict=True)]
    widths[0] = min(widths[0], WIDTH - sum(width + 2 for width in widths[1:]))
    lines = []
    for name, *cells in table.rows:
        if len(name) > widths[0]:
            lines += wrap(name, WIDTH)
            name = ""
        aligned = zip([name, *cells], table.align, widths, strict=True)
        lines.append("  ".join(f"{cell:{side}{width}}" for cell, side, width in aligned).rstrip())
    lines.insert(1, "-" * (sum(widths) + 2 * (len(widths) - 1)))
    return "\n".join(lines)


def _html_paragraph(paragraph: Paragraph) -> str:
    lead = f"<strong>{escape(paragraph.lead)}</strong> " if paragraph.lead else ""
    return f"<p>{lead}{escape(paragraph.body)}</p>"


def _html_table(table: Table) -> str:
    def row(cells: list[str], tag: str) -> str:
        sides = ["left" if side == "<" else "right" for side in table.align]
        pairs = zip(cells, sides, strict=True)
        inner = (f'<{tag} style="text-align:{side}">{escape(cell)}</{tag}>' for cell, side in pairs)
        return f"<tr>{''.join(inner)}</tr>"

    header, *rows = table.rows
    body = "".join(row(cells, "td") for cells in rows)
    return f"<table><thead>{row(header, 'th')}</thead><tbody>{body}</tbody></table>"
