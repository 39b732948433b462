"""The dates of RFC 3339 and ISO 8601. Python's own reader is not used, since what it takes differs by version."""

import re
from datetime import date
from decimal import Decimal

_PARTS = re.compile(
    r"(\d{4})-(\d\d)-(\d\d)[Tt ]([01]\d|2[0-3]):([0-5]\d):((?:[0-5]\d|60)(?:\.\d{1,50})?)"
    r"(?:[Zz]|([+-])([01]\d|2[0-3]):([0-5]\d))",
    re.ASCII,
)
# A calendar, week or ordinal date, then a time whose last part can have a fraction. Each is basic or extended.
_ISO_8601 = (
    r"(?P<year>\d{4})(?P<dash>-?)"
    r"(?:(?P<month>\d\d)(?P=dash)(?P<day>\d\d)|W(?P<week>\d\d)(?P=dash)(?P<weekday>\d)|(?P<ordinal>\d{3}))"
    r"(?:[Tt ](?P<hour>[01]\d|2[0-4])(?:(?P<colon>:?)(?P<minute>[0-5]\d)(?:(?P=colon)(?P<second>[0-5]\d|60))?)?"
    r"(?:[.,](?P<fraction>\d++))?(?P<zone>[Zz]|(?P<sign>[+-])(?P<hours>[01]\d|2[0-3])(?::?(?P<minutes>[0-5]\d))?)?)?"
)
_WITHOUT_A_DAY = r"(?P<year>\d{4})(?:-(?:0[1-9]|1[0-2])|-?W(?P<week>\d\d))?"
_DAYS_IN_400_YEARS = 146_097
_MINUTES_IN_A_DAY = 1440
_EPOCH = date(1970, 1, 1).toordinal()


def instant(value: object) -> Decimal | None:
    """Seconds since 1970 with the whole fraction, or None if `value` names no instant."""
    if not isinstance(value, str) or not (parts := _PARTS.fullmatch(value)):
        return None
    year, month, day, hour, minute, second, sign, hours, minutes = parts.groups()
    try:
        days = date(int(year) or 400, int(month), int(day)).toordinal() - _DAYS_IN_400_YEARS * (year == "0000")
    except ValueError:
        return None
    utc = (days - _EPOCH) * _MINUTES_IN_A_DAY + int(hour) * 60 + int(minute) - _offset(sign, hours, minutes)
    return utc * 60 + Decimal(second)


def is_later(first: object, second: object) -> bool:
    """Whether both values name an instant, and the first is after the second."""
    # No offset makes up for a month, so the text of an earlier year mostly settles it.
    if type(first) is str and type(second) is str and first[:4] < second[:4] and first[5:7] != "12":
        return False
    one, other = instant(first), instant(second)
    return one is not None and other is not None and one > other


def is_iso8601(text: str) -> bool:
    """Whether the text is a date of ISO 8601 that exists, with or without a time and an offset."""
    parts = re.fullmatch(_ISO_8601, text, re.ASCII) or re.fullmatch(_WITHOUT_A_DAY, text, re.ASCII)
    if not parts:
        return False
    found = {name: value for name, value in parts.groupdict().items() if value}
    try:
        day = _day(found)
    except ValueError:
        return False
    if found.get("hour") == "24":
        return not "".join(found.get(name, "") for name in ("minute", "second", "fraction")).strip("0")
    if found.get("second") == "60" and "zone" in found:
        # A leap second ends a month in UTC (RFC 3339, section 5.7). Which months get one is not known far ahead.
        offset = _offset(found.get("sign"), found.get("hours"), found.get("minutes"))
        days, minutes = divmod(int(found["hour"]) * 60 + int(found["minute"]) + 1 - offset, _MINUTES_IN_A_DAY)
        return minutes == 0 and date.fromordinal(day.toordinal() + days).day == 1
    return True


def _day(found: dict[str, str]) -> date:
    """The same day in a year that Python can hold, since the calendar repeats every 400 years."""
    year = 2000 + int(found["year"]) % 400
    if "week" in found:
        return date.fromisocalendar(year, int(found["week"]), int(found.get("weekday", 1)))
    if "ordinal" not in found:
        return date(year, int(found.get("month", 1)), int(found.get("day", 1)))
    day = date.fromordinal(date(year, 1, 1).toordinal() + int(found["ordinal"]) - 1)
    if day.year != year:
        raise ValueError("the year has no such day")
    return day


def _offset(sign: str | None, hours: str | None, minutes: str | None) -> int:
    return (int(hours or 0) * 60 + int(minutes or 0)) * (-1 if sign == "-" else 1)
