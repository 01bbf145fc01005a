# %% [markdown]
# # Lab: a full analysis
#
# How much more did a year of schooling pay? We will take that question through a whole analysis:
# look, fit, diagnose, mend, test, and say what we found. It draws on all of Part II.
#
# The data are 534 workers from the 1985 US Current Population Survey, compiled by Henry Farber for
# J. M. Wooldridge's *Introductory Econometrics*. Wages are in 1985 dollars an hour; education and
# experience are in years.

# %%
# %config InlineBackend.figure_formats = ["svg"]
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.model_selection import KFold

import linreg
from linreg import plots
from linreg.datasets import wages

plt.style.use(plots.STYLE)

# %% [markdown]
# ## 1. Look

# %%
workers = pd.DataFrame(wages())
print(workers.describe().round(1))

# %% alt="Wage against education and against experience. Most wages are low; a few reach far up."
fig, axes = plt.subplots(1, 2, sharey=True)
for ax, name in zip(axes, ["education", "experience"], strict=True):
    ax.scatter(workers[name], workers["wage"], s=12, alpha=0.4)
    ax.set(xlabel=f"{name} (years)")
axes[0].set(ylabel="wage ($ an hour)")
plt.show()

# %% [markdown]
# Wages rise with education, and fan out as they rise. They have a floor but no ceiling: most are
# low, and a few are far above the rest. Experience shows no clear straight trend.
#
# ## 2. Fit the obvious model
#
# We leave age out. This table's experience is worked out from age and education, so age would say
# almost nothing new.

# %%
X = pd.get_dummies(
    workers[["education", "experience", "sex", "union"]], drop_first=True
)
first = linreg.diagnose(X, workers["wage"])
assert first.normality.verdict == "trouble"
print(first)

# %% [markdown]
# The residuals have a long upper tail, as the picture warned. That is typical of a quantity that
# grows by percentages, and the cure is to model its logarithm.
#
# ## 3. Mend it, one fault at a time

# %%
y = np.log(workers["wage"])
second = linreg.diagnose(X, y)
assert abs(second.normality.effect) < first.normality.effect / 3
assert second.linearity.verdict == "trouble"
for check in second.normality, second.linearity:
    print(f"{check.name}: {check.verdict}, {check.size}")

# %% [markdown]
# The skew has gone, though the tails are still a little heavy, and a fault that it was hiding has
# come out. Plot the residuals against experience to see it. The bend is small beside the scatter,
# so zoom in on the middle.

# %% alt="Residuals against experience. Their averages rise over the early years, then fall."
bands = pd.qcut(workers["experience"], 7)
marked = workers.assign(r=second.residuals)
means = marked.groupby(bands, observed=True)[["experience", "r"]].mean()
assert means["r"].iloc[[0, -1]].max() < 0 < means["r"].iloc[3]

fig, ax = plt.subplots()
ax.axhline(0, color="C5", linewidth=1)
ax.scatter(workers["experience"], second.residuals, s=12, alpha=0.3)
ax.plot(
    means["experience"],
    means["r"],
    "o-",
    color="C2",
    label="mean of each seventh",
)
ax.set(xlabel="experience (years)", ylabel="residual of log wage")
ax.set(ylim=(-0.7, 0.7))
ax.legend(loc="lower right", bbox_to_anchor=(1, 1))
plt.show()

# %% [markdown]
# The model predicts too much for beginners and for veterans, and too little in between. Pay climbs
# early and then levels off, so give experience a square. Measuring it from 20 years, near its mean,
# keeps the two columns from being collinear. We also ask for robust standard errors, in case the
# spread is still unequal.

# %%
X["bend"] = (X["experience"] - 20) ** 2 / 100
final = linreg.diagnose(X, y).robust()
assert final.linearity.verdict == final.collinearity.verdict == "ok"
print(final)

# %% alt="Six panels of residual plots, one for each check. Only the extreme tails look unusual."
final.plot()
plt.show()

# %% [markdown]
# One complaint is left: the tails are heavier than a bell curve's. With this many rows that hardly
# affects the slopes' intervals, but it could spoil prediction intervals. We can test whether it
# does.
#
# ## 4. Test it on rows that it has not seen
#
# Hold out each tenth of the workers in turn. How far off are the predictions, and how often does
# the 95% interval hold the real wage?

# %%
errors, baseline, inside = [], [], []
for train, test in KFold(10, shuffle=True, random_state=0).split(X):
    report = linreg.diagnose(X.iloc[train], y.iloc[train])
    low, high = report.prediction_interval(X.iloc[test]).T
    errors.extend(y.iloc[test] - report.predict(X.iloc[test]))
    baseline.extend(y.iloc[test] - y.iloc[train].mean())
    inside.extend(y.iloc[test].between(low, high))

print(f"RMSE of log wage:    {np.sqrt(np.mean(np.square(errors))):.3f}")
print(f"guessing the mean:   {np.sqrt(np.mean(np.square(baseline))):.3f}")
print(f"inside the interval: {np.mean(inside):.1%}")
assert np.std(errors) < np.std(baseline) and 0.93 < np.mean(inside) < 0.98

# %% [markdown]
# The model beats the baseline, though not by much, and its intervals keep their promise. We chose
# its form after looking at all the rows, so this test flatters it a little.
#
# ## 5. Say what we found
#
# Adding *w* to a logarithm multiplies the wage by exp(*w*), so a slope turns into a percentage:
# `np.expm1(w)` is exp(*w*) − 1. These residuals are about symmetric, so `np.exp` of a predicted
# logarithm is a typical (median) wage. The mean wage is higher, because of the long tail.

# %%
slope = final.names.index("education")
low, high = np.expm1(final.coef_interval()[slope])
gain = np.expm1(final.coef[slope])
print(f"A year of schooling: {gain:.1%} more ({low:.1%} to {high:.1%})")

graduate = {
    "education": [16],
    "experience": [10],
    "sex_male": [0],
    "union_yes": [0],
    "bend": [(10 - 20) ** 2 / 100],
}
typical = np.exp(final.predict(graduate))[0]
low, high = np.exp(final.prediction_interval(graduate))[0]
print(f"One graduate's wage: ${typical:.2f} (${low:.2f} to ${high:.2f})")

# %% [markdown]
# Compare the two ranges. We know the *average* difference that goes with a year of schooling quite
# well, and any *one person's* wage hardly at all.
#
# And it only "goes with". The slope compares workers of the same experience, sex and union
# membership, but people who stay longer at school may also differ in ways that the survey did not
# record. It need not be what one more year would have earned any of them.
#
# ## Go further
#
# - Add `region` and `married`. Does the slope on education move? Does the held-out error?
# - Is the slope on education the same for women and men? Add the product of the two columns.
# - Find the largest residual, and refit without that row. Would you report anything differently?
