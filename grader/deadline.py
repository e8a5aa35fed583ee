"""The `[deadline]` table of `assignment.toml`."""

import math
from datetime import datetime, timedelta, tzinfo
from typing import Annotated, Literal

from msgspec import Meta

from grader.criteria.base import NotNegative, Table
from grader.errors import InputError

Percent = Annotated[float, Meta(ge=0, le=100)]


class Deadline(Table, kw_only=True, frozen=True):
    due: datetime
    time_zone: str = ""  # of `due`, and of any other time that names none
    grace_minutes: NotNegative = 0
    percent: Percent = 0  # taken once
    percent_per_day: Percent = 0  # taken for each day begun
    percent_of: Literal["maximum", "score"] = "maximum"
    most_days: Annotated[int, Meta(ge=0, le=1000)] | None = None  # later work earns nothing

    @property
    def zone(self) -> tzinfo | None:
        from zoneinfo import ZoneInfo

        return ZoneInfo(self.time_zone) if self.time_zone else None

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
    try:
        deadline.zone  # noqa: B018
    except (KeyError, ValueError, OSError):
        raise InputError(
            f"`deadline.time_zone`: {deadline.time_zone!r} is not known. "
            + _zone_remedy(deadline.time_zone)
        ) from None


def _zone_remedy(name: str) -> str:
    from zoneinfo import available_timezones

    from grader.wording import near_miss

    zones = available_timezones()
    if not zones:
        return "This machine has no list of zones: run `pip install tzdata`."
    guess = near_miss(name, sorted(zones))
    return f"Did you mean {guess!r}?" if guess else 'Give a name such as "America/Chicago".'
