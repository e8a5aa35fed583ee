"""A score is one number, on a page and in a gradebook."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.results import as_points
from grader.text.numbers import points, written


@pytest.mark.parametrize(
    ("score", "full", "shown"),
    [
        (8.125, 10, "8.13"),
        (2.675, 10, "2.68"),
        (9.999, 10, "9.99"),
        (-0.125, None, "-0.13"),
    ],
)
def test_a_half_is_rounded_up_but_never_to_full_marks(score, full, shown):
    assert points(score, full) == shown


@settings(derandomize=True, deadline=None)
@given(share=st.fractions(0, 1, max_denominator=1000), hundredths=st.integers(1, 100_000))
def test_pages_and_gradebooks_agree(share, hundredths):
    full = Fraction(hundredths, 100)
    assert points(as_points(share * full), as_points(full)) == written(share * full, full)
