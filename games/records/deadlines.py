"""Time limits, times of day and time zones, as people say them."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, time, timedelta
from functools import cache
from itertools import takewhile
from zoneinfo import ZoneInfo, available_timezones

from msgspec import Struct
from msgspec.structs import replace

from engine.common.refusal import Refusal, quote, suggest
from engine.common.user_input import fold, plain

SHORTEST, LONGEST = timedelta(minutes=1), timedelta(days=30)
# A turn that begins just before the daily deadline runs until the next day's.
LEAST_NOTICE = timedelta(hours=6)
LONGEST_TEXT = 100
EXAMPLES = "Write it like 24h, 2 days, 19:00 America/New_York, weekdays 19:00 London, Friday 7pm London, or none."

DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
SATURDAY = DAYS.index("Saturday")
_MINUTES = {"week": 10080, "day": 1440, "hour": 60, "minute": 1}
_UNITS = {
    spelling: minutes
    for unit, minutes in _MINUTES.items()
    for short in (unit, unit[0], {"week": "wk", "hour": "hr", "minute": "min"}.get(unit, unit))
    for spelling in (short, short + "s")
    if spelling != "ms"
}
_NUMBERS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7}
_SPAN = re.compile(rf"([0-9]+(?:\.[0-9]+)?|(?:{'|'.join(_NUMBERS)})\b) ?([a-z]+)(?:,? (?:and )?)?")
_TIME = re.compile(r"(noon|midnight)|([0-9]{1,2})(?:[:.]([0-9]{2}))? ?(?:([ap])\.?m\b\.?)?")
_DAY = re.compile(r"(?:on )?(mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:days?)?\b,? ")
_WEEKDAYS = re.compile(
    r",? ?\(?\b(?:(?:on|every|each) )?(?:(?:week|work|working|business) ?days?(?: only)?"
    r"|mon(?:day)?s? ?(?:-|to|through|thru) ?fri(?:day)?s?"
    r"|(?:but )?(?:no|not|not on|not at|skip|skipping|except|except on|excluding) weekends?)\b\)?[,:]? ?"
)
_NICKNAMES = {
    "America/New_York": "et est edt eastern",
    "America/Chicago": "ct cst cdt central",
    "America/Denver": "mt mst mdt mountain",
    "America/Los_Angeles": "pt pst pdt pacific",
    "Europe/London": "uk bst",
    "Europe/Paris": "cet cest",
    "UTC": "utc gmt",
}


class Span(Struct, frozen=True, tag="Span", omit_defaults=True):
    """A limit that gives each turn the same length of time."""

    minutes: int
    weekend_zone: str | None = None  # whose Saturdays and Sundays do not count

    @property
    def length(self) -> timedelta:
        return timedelta(minutes=self.minutes)

    def deadline(self, began: datetime) -> datetime:
        return self._after(began, self.length)

    def _after(self, start: datetime, left: timedelta) -> datetime:
        for begins, ends in self._counted_from(start):
            if left <= ends - begins:
                break
            left -= ends - begins
        return begins + left

    def _counted_from(self, start: datetime) -> Iterator[tuple[datetime, datetime]]:
        """Yields each stretch of time that counts toward the limit, without end."""
        if not self.weekend_zone:
            yield start, datetime.max.replace(tzinfo=UTC)
            return
        zone = ZoneInfo(self.weekend_zone)
        while True:
            day = start.astimezone(zone).date()
            midnight = datetime.combine(day + timedelta(days=1), time(), zone).astimezone(UTC)
            if day.weekday() < SATURDAY:
                yield start, midnight
            start = midnight

    def not_before(self, earliest: datetime) -> datetime:
        return self._after(earliest, timedelta())

    def after_pause(self, due: datetime, paused: datetime, now: datetime) -> datetime:
        stretches = takewhile(lambda stretch: stretch[0] < due, self._counted_from(paused))
        return self._after(now, sum((min(ends, due) - begins for begins, ends in stretches), timedelta()))

    def __str__(self) -> str:
        unit = next(unit for unit, minutes in _MINUTES.items() if self.minutes % minutes == 0)
        number = self.minutes // _MINUTES[unit]
        length = f"1 {unit}" if number == 1 else f"{number} {unit}s"
        return f"{length}, not counting weekends in {self.weekend_zone}" if self.weekend_zone else length


class Appointment(Struct, frozen=True, tag="Appointment"):
    """A time on a zone's wall clock, each day, each weekday or each week."""

    at: time
    zone: str
    weekday: int | None = None
    skips_weekends: bool = False

    @property
    def length(self) -> timedelta:
        return timedelta(days=1 if self.weekday is None else 7)

    def deadline(self, began: datetime) -> datetime:
        return self.not_before(began + LEAST_NOTICE)

    def not_before(self, earliest: datetime) -> datetime:
        zone = ZoneInfo(self.zone)
        days = (earliest.astimezone(zone).date() + timedelta(days=ahead) for ahead in range(8))
        kept = (day for day in days if self.weekday in (None, day.weekday()))
        kept = (day for day in kept if day.weekday() < SATURDAY or not self.skips_weekends)
        return next(due for day in kept if (due := datetime.combine(day, self.at, zone).astimezone(UTC)) >= earliest)

    def after_pause(self, due: datetime, paused: datetime, now: datetime) -> datetime:
        return self.not_before(max(due, now + min(due - paused, LEAST_NOTICE)))

    def __str__(self) -> str:
        day = "weekday" if self.skips_weekends else "day"
        return f"{self.at:%H:%M} {self.zone} each {day if self.weekday is None else DAYS[self.weekday]}"


Limit = Span | Appointment


def read_limit(typed: str, own_zone: str | None = None) -> Limit | None:
    """A time of day with no zone is in `own_zone`."""
    text = " ".join(plain(typed).casefold().split()).rstrip(".")
    if text in ("", "none", "no", "off", "never", "0", "no deadline"):
        return None
    text, skips_weekends = _WEEKDAYS.subn(" ", text[: LONGEST_TEXT * 2], count=1)
    text = re.sub(r"^(?:(?:every ?day|each day|daily|every|each|in|at),? )+", "", text.strip())
    text = {"daily": "1d", "day": "1d", "weekly": "1w", "week": "1w", "hourly": "1h", "hour": "1h"}.get(text, text)
    limit = None
    if len(text) <= LONGEST_TEXT:
        limit = _on_weekdays(text, own_zone) if skips_weekends else _span(text) or _appointment(text, own_zone)
    if not limit:
        raise Refusal(f"I cannot read the deadline {quote(typed)}. {EXAMPLES}")
    return limit


def read_length(typed: str) -> Span:
    text = " ".join(plain(typed).casefold().split()).rstrip(".").removeprefix("by ").lstrip("+ ")
    if len(text) > LONGEST_TEXT or not (span := _span(text)):
        raise Refusal(f"I cannot read {quote(typed)} as a length of time. Write it like 12h or 2 days.")
    return span


def _on_weekdays(text: str, own_zone: str | None) -> Limit | None:
    if appointment := _appointment(text, own_zone):
        if appointment.weekday is not None:
            raise Refusal("A deadline is either on weekdays or on one day of the week. Take one of them out.")
        return replace(appointment, skips_weekends=True)
    length = re.match(rf"(?:{_SPAN.pattern})+", text)
    if not (length and (span := _span(length[0]))):
        return None
    place = text[length.end() :].strip(", ").removeprefix("in ")
    zone = read_zone(place) if place else own_zone
    if not zone:
        raise Refusal("Say whose weekends to skip, as in 24h weekdays London, or set your time zone with /settings.")
    return replace(span, weekend_zone=zone)


def _span(text: str) -> Span | None:
    parts = _SPAN.findall(text)
    if not parts or _SPAN.sub("", text) or any(unit not in _UNITS for _, unit in parts):
        return None
    minutes = sum(float(_NUMBERS.get(count, count)) * _UNITS[unit] for count, unit in parts)
    if not SHORTEST.total_seconds() <= minutes * 60 <= LONGEST.total_seconds():
        raise Refusal(f"A deadline must be from 1 minute to {LONGEST.days} days, or none.")
    return Span(round(minutes))


def _appointment(text: str, own_zone: str | None) -> Appointment | None:
    weekday = None
    if day := _DAY.match(text):
        weekday = [name[:3].lower() for name in DAYS].index(day[1][:3])
        text = text[day.end() :].removeprefix("at ")
    clock = _TIME.match(text)
    # A bare number could as well be hours or days.
    if not clock or not (clock[1] or clock[3] or clock[4]):
        return None
    place = re.sub(r"^in | ?\b(?:daily|every ?day|each day)$", "", text[clock.end() :].strip(", "))
    zone = read_zone(place) if place else own_zone
    if not zone:
        raise Refusal("Add a time zone, as in 19:00 America/New_York, or set your own with /settings.")
    return Appointment(read_time(clock[0]), zone, weekday)


def read_time(typed: str) -> time:
    match = _TIME.fullmatch(plain(typed).casefold().strip())
    if match and match[1]:
        return time(12 if match[1] == "noon" else 0)
    if match:
        hour, minute, half = int(match[2]), int(match[3] or 0), match[4]
        if minute < 60 and (1 <= hour <= 12 if half else hour < 24 or (hour, minute) == (24, 0)):
            if half:
                hour = hour % 12 + (12 if half == "p" else 0)
            return time(hour % 24, minute)
    raise Refusal(f"{quote(typed.strip())} is not a time of day. Write it like 19:00 or 7pm.")


def read_zone(typed: str) -> str:
    """Returns a zone's name, from its name, its city, a common abbreviation or a whole-hour offset."""
    text = plain(typed).casefold().strip().removesuffix(" time")
    if offset := re.fullmatch(r"(?:utc|gmt)? ?([+-]) ?([0-9]{1,2})(?::?00)?", text):
        # These zones' signs run backwards.
        found: str | None = f"Etc/GMT{-int(offset[1] + offset[2]):+}"
        found = found if found in available_timezones() else None
    else:
        found = _zones().get(fold(text))
    if not found:
        raise Refusal(f"I do not know the time zone {quote(typed)}. {suggest(typed, zone_names())}")
    return found


@cache
def zone_names() -> list[str]:
    return sorted(name for name in available_timezones() if "/" in name and not name.startswith("Etc/"))


@cache
def _zones() -> dict[str, str]:
    cities = {fold(name.rpartition("/")[2]): name for name in reversed(zone_names())}
    nicknames = {nickname: name for name, listed in _NICKNAMES.items() for nickname in listed.split()}
    return cities | {fold(name): name for name in zone_names()} | nicknames
