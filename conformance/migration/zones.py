"""The time zone that the user states for times without an offset."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import lru_cache

from conformance.drafts.syntaxes import is_date
from conformance.util.errors import SetupError
from conformance.util.text import did_you_mean, quote

_OFFSET = re.compile(r"(?:utc|gmt)?([+-])([01]?\d|2[0-3])(?::?([0-5]\d))?", re.ASCII)
# These are among the database's files, and name no place.
_NO_PLACES = {"localtime", "Factory"}


class NoInstant(ValueError):
    """A local time names no single instant in the zone. The message says why."""


@lru_cache(maxsize=16)
def find_zone(name: str) -> tzinfo:
    """The zone for an IANA name or an offset from UTC, in any letter case."""
    key = name.strip().lower()
    if key in ("z", "utc"):
        return UTC
    if offset := _OFFSET.fullmatch(key):
        size = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(size if offset[1] == "+" else -size)
    from zoneinfo import ZoneInfo, available_timezones

    known = {each.lower(): each for each in sorted(available_timezones() - _NO_PLACES)}
    if key in known:
        return ZoneInfo(known[key])
    by_city = [each for lower, each in known.items() if lower.endswith(f"/{key.replace(' ', '_')}")]
    hint = f"; did you mean {by_city[0]}?" if by_city else "/" in key and did_you_mean(name, known.values())
    raise SetupError(f"there is no time zone {quote(name)}{hint or '; write one like Europe/Berlin, UTC or -05:00'}")


def with_offset(local: str, zone: tzinfo) -> str:
    """The Date for an RFC 3339 day and time in a zone. Raises NoInstant if there is not exactly one."""
    # Seconds are left out, since datetime has no leap second. It has no year 0 either.
    clock = datetime.fromisoformat(max(local[:16], "0001-01-01T00:00"))
    first, second = (zone.utcoffset(clock.replace(fold=fold)) or timedelta() for fold in (0, 1))
    if first > second:
        raise NoInstant(f"the clocks of {zone} were put back and showed this time twice, so it names two instants")
    if first < second:
        raise NoInstant(f"the clocks of {zone} were put forward and never showed this time")
    minutes, seconds = divmod(int(abs(first).total_seconds()), 60)
    if seconds:
        raise NoInstant(f"the offset of {zone} at that time was no whole number of minutes, as that of a Date is")
    offset = f"{'-' if first < timedelta() else '+'}{minutes // 60:02}:{minutes % 60:02}" if first else "Z"
    if not is_date(local + offset):
        raise NoInstant(f"the clocks of {zone} never showed a leap second at this time")
    return local + offset
