"""The instant that a Date names."""

import re
from datetime import datetime
from decimal import Decimal

_PARTS = re.compile(r"(\d{4}-\d\d-\d\d[Tt ]\d\d:\d\d):(\d\d(?:\.\d{1,50})?)([Zz]|[+-]\d\d:\d\d)", re.ASCII)


def instant(value: object) -> Decimal | None:
    """Seconds since 1970 with the whole fraction, or None if `value` names no instant."""
    if not isinstance(value, str) or not (parts := _PARTS.fullmatch(value)):
        return None
    try:
        minute = datetime.fromisoformat(parts[1] + parts[3].upper())
    except ValueError:
        return None
    return int(minute.timestamp()) + Decimal(parts[2])
