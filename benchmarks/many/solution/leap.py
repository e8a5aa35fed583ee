"""Leap years in the Gregorian calendar."""


def leap_year(year: int) -> bool:
    """Return whether February of that year has 29 days."""
    if year % 100 == 0:
        return year % 400 == 0
    return year % 4 == 0
