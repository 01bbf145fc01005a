"""Time `linreg.diagnose` beside getting the same figures from statsmodels.

statsmodels is given its quickest reasonable route: plain arrays, one fit shared by every figure,
the VIFs read from that fit's covariance instead of one more fit for each feature, and a single
RESET fit for linearity where `diagnose` tries a bend in every feature.
"""

from functools import partial

import numpy as np
import statsmodels.api as sm
from statsmodels.stats.diagnostic import acorr_breusch_godfrey, het_breuschpagan, linear_reset
from statsmodels.stats.stattools import durbin_watson, jarque_bera

from linreg import diagnose
from tests.benchmarks.problems import correlated
from tests.benchmarks.timing import best

SHAPES = [(10**power, features) for power in (3, 4, 5, 6) for features in (1, 5, 20)]


def with_linreg(X, y):
    report = diagnose(X, y)
    return {
        "coefficients": report.coef,
        "standard errors": report.stderr,
        "robust standard errors": report.robust().stderr,
        "intervals": report.coef_interval(),
        "p-values": report.p_values,
        "R²": report.r2,
        "VIF": report.vif,
        "leverage": report.leverage,
        "Cook's distance": report.cooks_distance,
        "Durbin-Watson": report.durbin_watson,
        "independence": report.independence.p_value,
        "normality": report.normality.p_value,
        "equal variance": report.constant_variance.p_value,
    }


def with_statsmodels(X, y):
    design = np.column_stack([np.ones(len(X)), X])
    fit = sm.OLS(y, design, hasconst=True).fit()
    influence = fit.get_influence()
    linear_reset(fit, use_f=True)
    return {
        "coefficients": fit.params[1:],
        "standard errors": fit.bse[1:],
        "robust standard errors": fit.HC3_se[1:],
        "intervals": fit.conf_int()[1:],
        "p-values": fit.pvalues[1:],
        "R²": fit.rsquared,
        "VIF": fit.normalized_cov_params.diagonal()[1:] * X.var(axis=0) * len(X),
        "leverage": influence.hat_matrix_diag,
        # Its own cooks_distance would also spend time on a p-value for every row.
        "Cook's distance": influence.resid_studentized_internal**2
        * influence.hat_matrix_diag
        / ((1 - influence.hat_matrix_diag) * design.shape[1]),
        "Durbin-Watson": durbin_watson(fit.resid),
        "independence": acorr_breusch_godfrey(fit, nlags=1, result_object=False)[3],
        "normality": jarque_bera(fit.resid)[1],
        "equal variance": het_breuschpagan(fit.resid, design)[1],
    }


def measure():
    for shape in SHAPES:
        X, y = correlated(*shape)
        calls = {
            "linreg": partial(with_linreg, X, y),
            "statsmodels": partial(with_statsmodels, X, y),
        }
        found, expected = (call() for call in calls.values())
        for name in expected:
            np.testing.assert_allclose(found[name], expected[name], 1e-6, 1e-12, err_msg=name)
        yield {"shape": shape} | best(calls, max(2, 10**5 // shape[0]))
