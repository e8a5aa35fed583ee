import calendar

import pytest
from leap import leap_year

DECADES = range(1600, 2600, 100)


@pytest.mark.parametrize("decade", DECADES)
def test_decade(decade):
    for year in range(decade, decade + 10):
        assert leap_year(year) == calendar.isleap(year)
