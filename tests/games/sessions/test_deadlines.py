import time as host
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.common.refusal import Refusal
from games.records.deadlines import Appointment, Span, read_limit

NEW_YORK = "America/New_York"


@pytest.mark.parametrize(
    ("typed", "minutes"),
    [
        ("24h", 1440), ("24 Hours", 1440), ("2 days", 2880), ("two days", 2880), ("1d12h", 2160), ("1.5 days", 2160),
        ("1 day and 12 hours", 2160), ("90 mins", 90), ("a week", 10080), ("every 3 days", 4320), ("daily", 1440),
        (" ４８ｈ\u00a0", 2880), ("in 36 hrs.", 2160),
    ],
)  # fmt: skip
def test_spans(typed, minutes):
    assert read_limit(typed) == Span(minutes)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("19:00 America/New_York", Appointment(time(19), NEW_YORK)),
        ("7pm new york", Appointment(time(19), NEW_YORK)),
        ("daily at 7:30 P.M. EST", Appointment(time(19, 30), NEW_YORK)),
        ("19:00 Amsterdam", Appointment(time(19), "Europe/Amsterdam")),
        ("12am UTC", Appointment(time(0), "UTC")),
        ("noon UTC+2", Appointment(time(12), "Etc/GMT-2")),
        ("Fridays at 7pm London time", Appointment(time(19), "Europe/London", 4)),
        ("every Tuesday 08:15 Asia/Tokyo", Appointment(time(8, 15), "Asia/Tokyo", 1)),
    ],
)
def test_times_of_day(typed, expected):
    assert read_limit(typed) == expected


def test_a_time_with_no_zone_is_in_the_users_own():
    assert read_limit("19:00", "Europe/Paris") == Appointment(time(19), "Europe/Paris")


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("24", "cannot read"), ("soon", "cannot read"), ("24h or so", "cannot read"), ("-2 days", "cannot read"),
        ("31 days", "30 days"), ("0h", "1 minute"), ("19:00", "time zone"), ("25:00 UTC", "not a time"),
        ("19:00 America/NewYrok", "America/New_York"), ("9" * 5000 + "h", "cannot read"), ("1 month", "cannot read"),
    ],
)  # fmt: skip
def test_refusals_name_the_cause(typed, cause):
    with pytest.raises(Refusal, match=cause):
        read_limit(typed)


@given(st.text("0123456789 :.+-apmhdwutcfri", max_size=14))
def test_anything_typed_is_read_or_refused_and_reads_back_the_same(typed):
    try:
        limit = read_limit(typed, "UTC")
    except Refusal:
        return
    if isinstance(limit, Span):
        assert read_limit(str(limit)) == limit


@pytest.fixture
def host_in_tokyo(monkeypatch):
    monkeypatch.setenv("TZ", "Asia/Tokyo")
    host.tzset()
    yield
    monkeypatch.undo()
    host.tzset()


@pytest.mark.parametrize(("day", "hours"), [((2027, 3, 13), 23), ((2027, 11, 6), 25)])
def test_seven_in_new_york_stays_seven_across_a_clock_change(host_in_tokyo, day, hours):
    began = datetime(*day, 19, tzinfo=ZoneInfo(NEW_YORK)).astimezone(UTC)
    due = read_limit("19:00 America/New_York").deadline(began)
    assert due.astimezone(ZoneInfo(NEW_YORK)).time() == time(19)
    assert due - began == timedelta(hours=hours)


def test_a_turn_that_begins_just_before_the_hour_runs_to_the_next_day():
    began = datetime(2027, 1, 1, 18, 55, tzinfo=UTC)
    assert read_limit("19:00 UTC").deadline(began) == datetime(2027, 1, 2, 19, tzinfo=UTC)


def test_a_weekly_deadline_falls_on_its_day():
    friday_night = datetime(2027, 1, 1, 19, 0, 20, tzinfo=UTC)
    assert read_limit("Friday 19:00 UTC").deadline(friday_night) == datetime(2027, 1, 8, 19, tzinfo=UTC)


FRIDAY_EVENING = datetime(2027, 3, 26, 20, tzinfo=UTC)  # London's clocks go forward on the Sunday.


@pytest.mark.parametrize(
    "typed",
    [
        "weekdays 19:00 London",
        "Weekdays at 7pm, London",
        "every weekday at 19:00 Europe/London",
        "19:00 London on weekdays",
        "19:00 weekdays London",
        "Mon–Fri 7pm UK time",
        "daily 19:00 London, skip weekends",
        "19:00 London (weekdays only)",
    ],
)
def test_a_weekday_deadline_skips_the_weekend(typed):
    limit = read_limit(typed)
    assert str(limit) == "19:00 Europe/London each weekday"
    assert limit.deadline(FRIDAY_EVENING) == datetime(2027, 3, 29, 18, tzinfo=UTC)


def test_a_length_can_leave_weekends_uncounted():
    limit = read_limit("24h weekdays London")
    assert limit == read_limit("1 day except weekends", "Europe/London") == read_limit("24 hours weekdays in london")
    due = limit.deadline(FRIDAY_EVENING)
    assert due == datetime(2027, 3, 29, 19, tzinfo=UTC)
    assert limit.after_pause(due, FRIDAY_EVENING + timedelta(days=1), due) == due + timedelta(hours=20)


@pytest.mark.parametrize(
    ("typed", "why"),
    [("weekdays", "cannot read"), ("24h weekdays", "whose weekends"), ("weekdays Friday 7pm UTC", "Take one")],
)
def test_an_unclear_weekday_deadline_is_refused(typed, why):
    with pytest.raises(Refusal, match=why):
        read_limit(typed)
