"""The shipped tables are the ones that their docstrings describe."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from linreg import datasets
from linreg.datasets import heights, penguins, wages

FOLDER = Path(datasets.__file__).parent
every_table = pytest.mark.parametrize("load", [wages, heights, penguins])


@every_table
def test_a_table_is_complete_and_reads_as_pandas_reads_it(load):
    frame = pd.DataFrame(load())
    expected = pd.read_csv(FOLDER / f"{load.__name__}.csv")
    pd.testing.assert_frame_equal(frame, expected, check_dtype=False)
    assert frame.notna().all(axis=None)


@every_table
def test_the_docstring_gives_the_rows_the_columns_and_the_categories(load):
    for name, column in load().items():
        assert f" {len(column):,} " in load.__doc__
        assert f"`{name}`" in load.__doc__
        if column.dtype != float:
            assert all(f'`"{category}"`' in load.__doc__ for category in set(column))


@every_table
def test_a_table_is_credited(load):
    assert f"{load.__name__}.csv" in (FOLDER / "CREDITS").read_text()


@pytest.mark.parametrize(
    ("load", "x", "y", "r2"),
    [(wages, "experience", "wage", "0.008"), (penguins, "flipper_length", "body_mass", "0.762")],
)
def test_well_known_fits(load, x, y, r2):
    table = load()
    assert f"{np.corrcoef(table[x], table[y])[0, 1] ** 2:.3f}" == r2


def test_experience_is_the_years_since_school():
    table = wages()
    since_school = table["age"] - table["education"] - 6
    np.testing.assert_array_equal(table["experience"], np.maximum(since_school, 0))


def test_heights_are_of_adults_in_centimetres():
    table = heights()
    assert (table["age"].min(), table["age"].max()) == (20, 79)
    assert 160 < table["height"].mean() < 175


def test_loading_needs_numpy_alone():
    code = (
        "import sys; from linreg.datasets import penguins; penguins();"
        "sys.exit(bool({'pandas', 'scipy', 'sklearn', 'matplotlib'} & set(sys.modules)))"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
