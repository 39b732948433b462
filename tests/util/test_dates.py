import pytest

from conformance.util.dates import is_later


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("2025-11-30T23:59:59-23:59", "2026-01-01T00:00:00+23:59", False),
        ("2025-12-31T23:30:00-01:00", "2026-01-01T00:00:00Z", True),
        ("2026-01-01T00:00:00.1Z", "2026-01-01T00:00:00Z", True),
        ("2026-01-01T01:00:00+01:00", "2026-01-01T00:00:00Z", False),
        ("2027-02-30T00:00:00Z", "2026-01-01T00:00:00Z", False),
        ("2027-01-01T00:00:00Z", None, False),
    ],
)
def test_later_goes_by_the_instant_and_not_by_the_text(first, second, expected):
    assert is_later(first, second) is expected
