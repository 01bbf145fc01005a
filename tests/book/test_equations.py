"""The equation checker passes the book's derivations, and fails them once an error is planted."""

import re
from contextlib import suppress
from copy import deepcopy

import numpy as np
import pytest
from math_core import LatexToMathML

from _literate.equations import Checker, EquationError

NAMESPACE = {"years": np.array([1.0, 2, 4]), "pay": np.array([3.0, 5, 6])}

# A chapter's equations are separated by blank lines; a directive follows "%".
CHAPTERS = {
    "cost": r"""
\hat y = wx + b % matches line.predict(x, w, b)

r_i = y_i - \hat y_i % matches line.residuals(x, y, w, b)

\mathrm{MSE} = \frac{1}{n} \sum_{i=1}^{n} r_i^2 % matches 2 * line.cost(x, y, w, b)

J(w, b) = \frac{1}{2n} \sum_{i=1}^n \left(w x_i + b - y_i\right)^2 = \tfrac12 \mathrm{MSE}.
% matches line.cost(x, y, w, b)

\sum_i r_i = n(\bar y - w \bar x - b)

r_1^2 + r_2^2 + \cdots + r_n^2 = n \, \mathrm{MSE}

J(1, 2) = \frac{0 + 1 + 0}{6} \approx 0.167 % where x=years, y=pay

\begin{aligned}
w &\leftarrow w - \alpha \frac{\partial J}{\partial w} \\
b &\leftarrow b - \alpha \frac{\partial J}{\partial b}
\end{aligned}
% matches descent.update(np.array([w, b]), line.gradient(x, y, w, b), alpha)

\nabla J = \begin{bmatrix} \frac1n \sum_i (\hat y_i - y_i) x_i \\ -\frac1n \sum_i r_i \end{bmatrix}
% matches line.gradient(x, y, w, b)

\frac{\partial^2 J}{\partial w^2} = \frac1n \sum_i x_i^2,
\qquad \frac{\partial^2 J}{\partial w \, \partial b} = \bar x

b = \bar y - w \bar x % given \frac{\partial J}{\partial b} = 0

w = \frac{\sum_i (x_i - \bar x)(y_i - \bar y)}{\sum_i (x_i - \bar x)^2} % given \nabla J = \mathbf 0

w \approx 9{,}285.7 \text{ dollars} % given \nabla J = 0 where x=years, y=10_000 * pay

R^2 = 1 - \frac{\sum_i r_i^2}{\sum_i (y_i - \bar y)^2}
% matches 1 - 2 * line.cost(x, y, w, b) / y.var()
""",
    "derivative-rules": r"""
f'(x) = \lim_{h \to 0} \frac{f(x + h) - f(x)}{h}

f'(x) \approx \frac{f(x + h) - f(x - h)}{2h}

f(x + h) \approx f(x) + h f'(x)

\frac{d}{dx} x^n = n x^{n-1}, \qquad \frac{d}{dx} c = 0

\frac{d}{dx} \big[ f(x) + c\,g(x) \big] = f'(x) + c\,g'(x)

\frac{d}{dx} f(g(x))^2 = 2 f(g(x)) \, f'(g(x)) \cdot g'(x)

\frac{dy}{dx} = \frac{dy}{du} \cdot \frac{du}{dx} % given y = f(u), u = g(x)

\frac{d}{dx} |x - a| = \frac{x - a}{\sqrt{(x - a)^2}}
""",
    "one-point": r"""
J = \tfrac{1}{2} (wx + b - y)^2 % matches line.cost(x, y, w, b)

u = wx + b - y % defines

J = \tfrac{1}{2} u^2

\begin{aligned}
\frac{\partial J}{\partial w}
  &= \frac{\partial J}{\partial u} \cdot \frac{\partial u}{\partial w} && \text{chain rule} \\
  &= u \cdot \frac{\partial}{\partial w} (wx + b - y) && \text{power rule, then } u \\
  &= \underbrace{(wx + b - y)}_{\text{the miss}} \, \textcolor{red}{x}
\end{aligned}
% matches line.gradient(x, y, w, b)[0]

J = \frac1n \sum_{i=1}^n \tfrac12 u_i^2 % matches line.cost(x, y, w, b)

\frac{\partial J}{\partial w} = \sum_i \frac{\partial J}{\partial u_i} x_i = \frac1n \sum_i u_i x_i
""",
    "many-features": r"""
\hat y_i = w_1 x_{i1} + w_2 x_{i2} + \dots + w_p x_{ip} + b = \mathbf{x}_i^\top \mathbf{w} + b
% matches model.predict(X, w, b)

\hat{\mathbf{y}} = X \mathbf{w} + b \mathbf{1} = X \mathbf w + b % matches model.predict(X, w, b)

\mathbf u = \hat{\mathbf y} - \mathbf y % defines

J(\mathbf w, b) = \frac{1}{2n} \|\mathbf u\|^2 = \frac{1}{2n} \mathbf u^\top \mathbf u
% matches model.cost(X, y, w, b)

\frac{\partial J}{\partial w_j} = \frac1n \sum_{i=1}^n u_i x_{ij} = \frac1n (X^\top \mathbf u)_j
% matches model.gradient(X, y, w, b)[:-1]

\nabla_{\mathbf w} J = \frac1n X^\top \mathbf u, \qquad
\frac{\partial J}{\partial b} = \frac1n \mathbf 1^\top \mathbf u
% matches model.gradient(X, y, w, b)

H = \frac1n X^\top X % defines

\frac{\partial^2 J}{\partial w_j \partial w_k} = H_{jk}

\kappa = \frac{\lambda_{\max}}{\lambda_{\min}} % matches np.linalg.cond(X) ** 2

X^\top X \mathbf w = X^\top (\mathbf y - b \mathbf 1) % given \nabla_{\mathbf w} J = \mathbf 0

\mathbf w^* = (X^\top X)^{-1} X^\top \mathbf y % matches np.linalg.lstsq(X, y)[0]

(X^\top X + \lambda I) \mathbf w^* = X^\top \mathbf y + \lambda \mathbf w^*

s^2 = \frac{\lVert \mathbf y - X \mathbf w^* \rVert^2}{n - p}
% matches np.linalg.lstsq(X, y)[1] / (n - p)

\mathrm{SE}(w_j) = s \sqrt{\left[(X^\top X)^{-1}\right]_{jj}}
% matches s * np.linalg.norm(np.linalg.pinv(X), axis=1)

\mathbf v \leftarrow \beta \mathbf v + \nabla_{\mathbf w} J,
\qquad \mathbf w \leftarrow \mathbf w - \alpha \mathbf v
% matches [new := beta * v + model.gradient(X, y, w, b)[:-1], w - alpha * new]
""",
    "scaling": r"""
\sigma_j = \sqrt{\frac1n \sum_i (x_{ij} - \bar x_j)^2} % matches X.std(axis=0)

z_{ij} = \frac{x_{ij} - \bar x_j}{\sigma_j} % matches (X - X.mean(axis=0)) / X.std(axis=0)

\sum_j v_j z_{ij} = \sum_j \frac{v_j}{\sigma_j} x_{ij} - \sum_j \frac{v_j \bar x_j}{\sigma_j}

J(w) = \tfrac12 \lambda w^2 % defines

w_{t+1} = w_t - \alpha J'(w_t) = (1 - \alpha \lambda) w_t % defines

|1 - \alpha \lambda| < 1 \iff 0 < \alpha < \frac{2}{\lambda}
""",
    "large-data": r"""
\sum_{i=1}^n x_i y_i = \sum_{i=1}^m x_i y_i + \sum_{i=m+1}^n x_i y_i

\bar x = \frac{n_A \bar x_A + n_B \bar x_B}{n_A + n_B}
= \bar x_A + \frac{n_B}{n} (\bar x_B - \bar x_A)

S = \sum_i (x_i - \bar x)(y_i - \bar y) % matches n * np.cov(x, y, bias=True)[0, 1]

S = S_A + S_B + \frac{n_A n_B}{n} (\bar x_A - \bar x_B)(\bar y_A - \bar y_B)

X^\top X = X_A^\top X_A + X_B^\top X_B = \sum_i \mathbf x_i \mathbf x_i^\top

\sum_{i \in B} y_i = n_B \bar y_B
""",
}


def equations(chapter):
    blocks = CHAPTERS[chapter].strip().split("\n\n")
    return [tuple(part.strip() for part in block.partition("%")[::2]) for block in blocks]


def check_all(pairs):
    checker = Checker()
    return checker, [checker.check(latex, directive, NAMESPACE) for latex, directive in pairs]


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_true_derivations_are_all_checked(chapter):
    checker, verdicts = check_all(equations(chapter))
    bare = {number for number, verdict in enumerate(verdicts) if not verdict.checked}
    assert bare == checker.confirmed()


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_the_notation_can_be_rendered(chapter):
    for latex, _ in equations(chapter):
        assert "<math" in LatexToMathML().convert_with_local_state(latex, displaystyle=True)


PLANTS = [
    (r"\+", "-"),
    (r"(?<!\{)-", "+"),
    (r"\^2", "^3"),
    (r"\^\{-1\}", "^{-2}"),
    (r"\^\\top", ""),
    (r"\{2n\}", "{n}"),
    (r"frac1n", "frac2n"),
    (r"(?<=[ &]= )(?!0|\\mathbf 0)", r"2 \cdot "),
]


def planted(latex):
    for pattern, wrong in PLANTS:
        for found in re.finditer(pattern, latex):
            yield latex[: found.start()] + wrong + latex[found.end() :]


def test_planted_errors_fail():
    plants, missed = 0, []
    for chapter in CHAPTERS:
        checker, pairs = Checker(), equations(chapter)
        for number, (latex, directive) in enumerate(pairs):
            for wrong in planted(latex):
                plants += 1
                with suppress(EquationError):
                    trial = deepcopy(checker)
                    for pair in [(wrong, directive), *pairs[number + 1 :]]:
                        trial.check(*pair, NAMESPACE)
                    missed.append(wrong)
            checker.check(latex, directive, NAMESPACE)
    # Some plants leave the equation true, as "+ 0" does when it becomes "- 0".
    assert len(missed) < 0.05 * plants, missed


def test_a_verdict_counts_steps_and_names_the_function():
    _, verdicts = check_all(equations("one-point"))
    assert verdicts[3] == (True, 4, "linreg.line.gradient", "")


def test_an_excuse_is_not_a_check():
    verdict = Checker().check(r"\mathbb E[\varepsilon] = 0", "unchecked: an assumption", {})
    assert verdict == (False, 0, None, "an assumption")


def test_a_failure_gives_the_row_and_both_values():
    latex = "\\begin{aligned}\n(w + 1)^2 &= w^2 + 2w + 1 \\\\\n&= w^2 + 1\n\\end{aligned}"
    with pytest.raises(EquationError, match=r"2w \+ 1  is  16.*\n.*w\^2 \+ 1  is  10") as caught:
        Checker().check(latex, "where w=3", {})
    assert caught.value.row == 2


def test_a_definition_is_confirmed_only_by_an_equation_that_could_expose_it():
    definition = ("u = wx + b", "defines")
    assert check_all([definition, ("u + u = 2u", "")])[0].confirmed() == set()
    assert check_all([definition, (r"\frac{du}{dw} = x", "")])[0].confirmed() == {0}


@pytest.mark.parametrize(
    ("latex", "directive", "complaint"),
    [
        (r"\int x = \int x", "", "Unknown notation"),
        ("q = q", "", "`q` has not been defined"),
        ("x + 1", "", "not related"),
        ("", "", "empty"),
        ("x = x", "match line.cost", "Unknown directive"),
        ("x = x", "unchecked:", "Unknown directive"),
        ("u = x", "matches line.nothing(x)", "AttributeError"),
        ("u = x", "matches np.nan", "False"),
        ("u = x", "matches [x, x]", "False"),
        ("q = q + 1", "defines", "circular"),
        (r"w \leftarrow w - 1", "", "needs `matches`"),
        (r"\sqrt{-x^2} = \sqrt{-x^2}", "", "invalid value"),
        (r"\mathbf y + \mathbf w = \mathbf w + \mathbf y", "", "clash"),
        (r"\mathbf y + 1 = \mathbf y + \mathbf 1", "", "clash"),
        (r"X^\top X = X X^\top", "", "clash"),
        (r"\sum_i x_i y_i = \sum_i x_i \cdot \bar y", "", "False"),
        (r"x_1 + x_3 + \cdots + x_n = n \bar x", "", "Unknown notation"),
        (r"\lim_{h \to 0} \frac{1}{h} = 0", "", "does not exist"),
        (r"10^{-12} = 10^{-13}", "", "False"),
        (r"2 / 3 \approx 0.66", "", "False"),
        (r"0.01 \times 30 \approx 0.4", "", "False"),
        (r"x^2 \ge x", "", "False"),
        (r"\alpha < 1 \iff \alpha < 2", "", "inequality"),
        ("w - x = 2(w - x)", "given w - x = 0", "False"),
        ("w = 1", "given w^2 + 1 = 0", "No values"),
    ],
)
def test_what_is_false_or_unknown_fails(latex, directive, complaint):
    with pytest.raises(EquationError, match=complaint):
        Checker().check(latex, directive, {})


def test_rounded_operands_widen_an_approximation():
    assert Checker().check(r"3.33 \times 30 \approx 100.0", "", {}).checked


def test_a_quantity_with_no_formula_can_come_from_the_chapter():
    directive = "matches [2, 10] where R2=[0.5, 0.9], p=2"
    assert Checker().check(r"\mathrm{VIF}_j = \frac{1}{1 - R_j^2}", directive, {}).checked
