"""Questions on the instant of a Date (2.2, by way of RFC 3339)."""

from vectors.source.core04.bases import ATTACHMENT, MINIMAL, TEXT
from vectors.source.core04.dates import HISTORY, UPDATED
from vectors.source.questions import ask_common_instants, ask_instant

for name, summary, date, seconds in (
    ("utc", "UTC as Z", "2025-03-04T10:30:00Z", 1741084200),
    ("offset-zero", "UTC as +00:00", "2025-03-04T10:30:01+00:00", 1741084201),
    ("offset-unknown", "The offset -00:00, which is UTC", "2025-03-04T10:30:02-00:00", 1741084202),
    ("east", "An offset of whole hours to the east", "2025-03-04T11:30:00+01:00", 1741084200),
    ("west", "An offset of whole hours to the west", "2025-03-04T05:30:00-05:00", 1741084200),
    ("east-minutes", "A positive offset with minutes", "2025-03-04T16:15:00+05:45", 1741084200),
    ("west-minutes", "A negative offset whose minutes are negative too", "2025-03-04T07:00:00-03:30", 1741084200),
    ("west-under-an-hour", "A negative offset of no whole hour", "2025-03-04T10:00:00-00:30", 1741084200),
    ("next-day", "An offset that puts UTC on the day before", "2025-03-05T00:30:00+14:00", 1741084200),
    ("previous-day", "An offset that puts UTC on the day after", "2025-03-03T22:30:00-12:00", 1741084200),
    ("new-year", "An offset that puts UTC in the year before", "2025-01-01T00:30:00+01:00", 1735687800),
    ("leap-day-offset", "An offset that puts UTC after a leap day", "2024-02-29T23:30:00-01:00", 1709253000),
    ("clock-change", "A time of day that New York skipped", "2025-03-09T02:30:00-05:00", 1741505400),
    ("tenths", "One digit of fraction", "2025-03-04T10:30:00.5Z", 1741084200.5),
    ("hundredths", "Two digits of fraction", "2025-03-04T10:30:00.25Z", 1741084200.25),
    ("milliseconds", "A fraction that begins with zeros", "2025-03-04T10:30:00.007Z", 1741084200.007),
    ("four-digits", "Four digits of fraction", "2025-03-04T10:30:00.0625Z", 1741084200.0625),
    ("microseconds", "Six digits of fraction", "2025-03-04T10:30:00.123456Z", 1741084200.123456),
    ("trailing-zeros", "A fraction that ends in zeros", "2025-03-04T10:30:00.500Z", 1741084200.5),
    ("nearly-whole", "A fraction just short of the next minute", "2025-03-04T10:30:59.9996Z", 1741084259.9996),
    ("fraction-and-offset", "A fraction before an offset", "2025-03-04T05:30:00.75-05:00", 1741084200.75),
    ("midnight", "Midnight", "2025-03-04T00:00:00Z", 1741046400),
    ("noon", "Noon", "2025-03-04T12:00:00Z", 1741089600),
    ("leap-century", "29 February of a leap century", "2000-02-29T10:30:00Z", 951820200),
    ("common-century", "1 March of a century without a leap day", "2100-03-01T00:00:00Z", 4107542400),
    ("year-end", "The last second of a year", "2024-12-31T23:59:59Z", 1735689599),
    ("epoch", "The instant that Unix counts as zero", "1970-01-01T00:00:00Z", 0),
    ("before-epoch", "A time before 1970", "1969-07-20T20:17:40Z", -14182940),
    ("before-epoch-fraction", "A fraction before 1970", "1969-12-31T23:59:59.75Z", -0.25),
    ("beyond-31-bits", "The first second that 31 bits cannot count", "2038-01-19T03:14:08Z", 2147483648),
):
    ask_instant(MINIMAL, f"created_at.{name}", summary, "/created_at", date, seconds)

ask_common_instants(UPDATED, "updated_at", "/updated_at")
ask_common_instants(TEXT, "dialog", "/dialog/0/start")
ask_common_instants(ATTACHMENT, "attachment", "/attachments/0/start")
ask_common_instants(HISTORY, "history", "/dialog/0/party_history/0/time")
