"""The `[deadline]` table of `assignment.toml`."""

import math
from datetime import datetime, timedelta, tzinfo
from typing import Annotated, Literal

from msgspec import Meta

from grader.assignment.criteria import NotNegative, SettingsTable
from grader.errors import InputError
from grader.text.wording import did_you_mean

Percent = Annotated[float, Meta(ge=0, le=100)]


class Deadline(SettingsTable, kw_only=True, frozen=True):
    due: datetime
    time_zone: str = ""  # of `due`, and of any other time that names none
    grace_minutes: NotNegative = 0
    percent: Percent = 0  # taken once
    percent_per_day: Percent = 0  # taken for each day begun
    percent_of: Literal["maximum", "score"] = "maximum"
    most_days: Annotated[int, Meta(ge=0, le=1000)] | None = None  # later work earns nothing

    @property
    def zone(self) -> tzinfo | None:
        if not self.time_zone:
            return None
        if zone := _zone_named(self.time_zone):
            return zone
        raise InputError(
            f"This machine does not know the time zone {self.time_zone!r}. "
            "Run `pip install tzdata`, then the same command."
        )

    def placed(self, time: datetime) -> datetime:
        """A time that the instructor wrote, in the course's zone unless it has its own."""
        return time if time.tzinfo else time.replace(tzinfo=self.zone or self.due.tzinfo)

    def days_late(self, time: datetime, due: datetime) -> int:
        """Days begun since `due`, by the course's clocks; 0 within the grace period."""
        if time.timestamp() - due.timestamp() <= self.grace_minutes * 60:
            return 0
        zone = self.zone or due.tzinfo
        return max(1, math.ceil((time.astimezone(zone) - due.astimezone(zone)) / timedelta(days=1)))

    def percent_after(self, days: int) -> float:
        if not days:
            return 0
        if self.most_days is not None and days > self.most_days:
            return 100
        return min(100, self.percent + self.percent_per_day * days)


def check_deadline(deadline: Deadline) -> None:
    if not 1971 <= deadline.due.year <= 2999:
        raise InputError(f"`deadline.due` is in the year {deadline.due.year}. Correct it.")
    if not deadline.time_zone and not deadline.due.tzinfo:
        raise InputError(
            '`deadline.due` has no time zone. Add one, such as time_zone = "America/Chicago".'
        )
    if deadline.time_zone and _zone_named(deadline.time_zone) is None:
        from zoneinfo import available_timezones

        # A machine with no zones at all, such as a bare container, can still judge.
        if zones := sorted(available_timezones()):
            remedy = did_you_mean(deadline.time_zone, zones, 'Give one such as "America/Chicago".')
            raise InputError(f"`deadline.time_zone`: {deadline.time_zone!r} is unknown. {remedy}")


def _zone_named(name: str) -> tzinfo | None:
    from zoneinfo import ZoneInfo

    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        return None
