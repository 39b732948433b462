"""When a server wants a request repeated: RFC 6585, section 4, and RFC 9110, section 10.2.3."""

from collections.abc import Mapping
from contextlib import suppress

from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry


def asked_pause(status: int, headers: Mapping[str, str], at_least: float) -> float | None:
    """The seconds to wait before asking again, or None if the answer is final."""
    if status != 429 and not (status == 503 and "Retry-After" in headers):
        return None
    with suppress(InvalidHeader, KeyError, ValueError, OverflowError):
        return max(Retry().parse_retry_after(headers["Retry-After"]), at_least)
    return at_least
