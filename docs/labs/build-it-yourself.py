# %% [markdown]
# # Lab: build it yourself
#
# Write linear regression from an empty cell, and fit it to real penguins. This follows Part I and
# the chapter on scaling, so try it with the book closed.
#
# There are five tasks. Each has a cell for you to complete, which ends by checking your answer.
# A folded solution follows it: running that replaces your function, so skip it unless you are
# stuck.
#
# The data are 333 penguins, measured by Kristen Gorman at Palmer Station, Antarctica (CC0). We will
# predict a bird's mass from the length of its flipper.

# %% alt="Body mass against flipper length for 333 penguins: a rising, roughly straight band."
# %config InlineBackend.figure_formats = ["svg"]
import matplotlib.pyplot as plt
import numpy as np

import linreg
from linreg import plots
from linreg.datasets import penguins

plt.style.use(plots.STYLE)
LABELS = {"xlabel": "flipper length (mm)", "ylabel": "body mass (g)"}
birds = penguins()
flipper, mass = birds["flipper_length"], birds["body_mass"]

fig, ax = plt.subplots()
ax.scatter(flipper, mass, s=16, alpha=0.6)
ax.set(**LABELS)
plt.show()

# %% [markdown]
# The checks use three points, few enough to work through on paper when one fails.

# %%
xs, ys = np.array([0.0, 1.0, 2.0]), np.array([1.0, 2.0, 6.0])


def check(answer, expected):
    same_shape = np.shape(answer) == np.shape(expected)
    if answer is None:
        print("Not written yet.")
    elif same_shape and np.allclose(answer, expected):
        print("Correct.")
    else:
        print(f"Not yet: expected {expected}, got {answer}.")


# %% [markdown]
# ## 1. Predict
#
# Return the height of the line with slope `w` and intercept `b`, at every `x`.


# %%
def predict(x, w, b): ...


check(predict(xs, 2, 1), [1, 3, 5])


# %% tags=["solution"]
def predict(x, w, b):
    return w * x + b


check(predict(xs, 2, 1), [1, 3, 5])

# %% [markdown]
# ## 2. Score a line
#
# Return the cost *J*: half the mean of the squared misses. Square first, then add.


# %%
def cost(x, y, w, b): ...


check(cost(xs, ys, 1, 0), 3)


# %% tags=["solution"]
def cost(x, y, w, b):
    return np.mean((predict(x, w, b) - y) ** 2) / 2


check(cost(xs, ys, 1, 0), 3)

# %% [markdown]
# ## 3. Find the way downhill
#
# Return the slope of the cost along `w`, and its slope along `b`. Start from the miss,
# *u* = *ŷ* − *y*, and use the chain rule.


# %%
def gradient(x, y, w, b): ...


check(gradient(xs, ys, 1, 0), [-3, -2])


# %% tags=["solution"]
def gradient(x, y, w, b):
    u = predict(x, w, b) - y
    return np.mean(u * x), np.mean(u)


check(gradient(xs, ys, 1, 0), [-3, -2])

# %% [markdown]
# ## 4. Descend
#
# Start from `w = b = 0`, take `steps` steps, and return `w` and `b`. Work out both slopes before
# you move either parameter.


# %%
def descend(x, y, rate, steps): ...


check(descend(xs, ys, 0.3, 2), [1.83, 1.11])


# %% tags=["solution"]
def descend(x, y, rate, steps):
    w = b = 0.0
    for _ in range(steps):
        slope_w, slope_b = gradient(x, y, w, b)
        w, b = w - rate * slope_w, b - rate * slope_b
    return w, b


check(descend(xs, ys, 0.3, 2), [1.83, 1.11])

# %% [markdown]
# Now for the penguins. Before you run this, predict what a modest rate of 0.01 will do.

# %%
for steps in range(4):
    w, b = descend(flipper, mass, 0.01, steps)
    print(
        f"after {steps} steps the cost is {cost(flipper, mass, w, b):.1e}"
    )

# %% [markdown]
# It diverges. Flipper lengths are around 200, which makes the cost so steep along `w` that every
# step overshoots. A much smaller rate would be safe, but `b` would then hardly move.
#
# ## 5. Standardise, and undo it
#
# Descend on *z* = (*x* − mean) / standard deviation, where a rate of 0.5 is safe and 100 steps are
# plenty. That gives a line in *z*. Put the formula for *z* into it, and return the slope and
# intercept of the same line in *x*.


# %%
def fit(x, y): ...


check(fit(xs, ys), [2.5, 0.5])


# %% tags=["solution"]
def fit(x, y):
    w, b = descend((x - x.mean()) / x.std(), y, 0.5, 100)
    return w / x.std(), b - w * x.mean() / x.std()


check(fit(xs, ys), [2.5, 0.5])

# %% [markdown]
# ## Compare
#
# `linreg.LinearRegression` takes no steps at all: it solves for the answer directly. Two such
# different routes should end at one line.

# %% alt="The penguins again, with the fitted line running through the middle of the band."
w, b = fit(flipper, mass)
exact = linreg.LinearRegression().fit(flipper.reshape(-1, 1), mass)
print(f"yours: w = {w:.4f}, b = {b:.2f}")
print(f"exact: w = {exact.coef_[0]:.4f}, b = {exact.intercept_:.2f}")
assert np.allclose([w, b], [exact.coef_[0], exact.intercept_])

fig, ax = plt.subplots()
ax.scatter(flipper, mass, s=16, alpha=0.6)
ax.plot(flipper, predict(flipper, w, b), color="C1")
ax.set(**LABELS)
plt.show()

# %% [markdown]
# The slope is in grams for each millimetre of flipper. The negative intercept is the prediction
# for a penguin with no flippers, far outside the data, so it only serves to set the line's height.
#
# ## Go further
#
# - Make `descend` stop when the gradient is a billionth of its starting length, and say so.
# - Raise the rate in `fit` until it fails. Can you explain the value at which it does?
# - Fit each species alone, with `birds["species"] == "Gentoo"` and so on. Is one line fair to all
#   three?
