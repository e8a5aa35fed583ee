import calendar

import pytest
from leap import leap_year


@pytest.mark.parametrize("year", range(1, 2001))
def test_year(year):
    assert leap_year(year) == calendar.isleap(year)
