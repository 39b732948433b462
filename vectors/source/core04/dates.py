"""The Date type: every shape on `created_at`, and the likeliest ones on each other parameter."""

from vectors.source.core04.bases import ATTACHMENT, MINIMAL, RECORDING, TEXT
from vectors.source.edits import drop, put

MINIMAL.invalid("vcon.created_at.absent", "vcon.created_at.required", "No created_at", drop("/created_at"))
MINIMAL.invalid("vcon.created_at.null", "vcon.created_at.required", "A null created_at", put("/created_at", None))
MINIMAL.invalid("vcon.created_at.number", "vcon.created_at.type", "Seconds since 1970", put("/created_at", 1741084200))

for name, summary, date in (
    ("offset-zero", "UTC as +00:00", "2025-03-04T10:30:00+00:00"),
    ("offset-unknown", "The offset -00:00", "2025-03-04T10:30:00-00:00"),
    ("offset-west", "A negative offset with minutes", "2025-03-04T07:00:00-03:30"),
    ("offset-east", "A positive offset with minutes", "2025-03-04T16:15:00+05:45"),
    ("offset-next-day", "An offset beyond twelve hours that changes the day", "2025-03-05T00:30:00+14:00"),
    ("tenths", "One digit of fraction", "2025-03-04T10:30:00.5Z"),
    ("milliseconds", "A fraction that begins with zeros", "2025-03-04T10:30:00.007Z"),
    ("microseconds", "Six digits of fraction", "2025-03-04T10:30:00.123456Z"),
    ("trailing-zeros", "A fraction that ends in zeros", "2025-03-04T10:30:00.500Z"),
    ("fraction-and-offset", "A fraction before an offset", "2025-03-04T05:30:00.25-05:00"),
    ("leap-day", "29 February of a leap century", "2000-02-29T10:30:00Z"),
    ("year-end", "The last second of a year whose week belongs to the next", "2024-12-31T23:59:59Z"),
    ("epoch", "The instant that Unix counts as zero", "1970-01-01T00:00:00Z"),
    ("before-epoch", "A time before 1970", "1969-07-20T20:17:40Z"),
):
    MINIMAL.valid(f"vcon.created_at.{name}", summary, put("/created_at", date), section="2.2")

for name, summary, date in (
    ("nanoseconds", "Nine digits of fraction", "2025-03-04T10:30:00.123456789Z"),
    ("leap-second", "A real leap second", "2016-12-31T23:59:60Z"),
):
    MINIMAL.valid(f"vcon.created_at.{name}", summary, put("/created_at", date), section="2.2")

for name, summary, date in (
    ("empty", "An empty string", ""),
    ("date-only", "No time of day", "2025-03-04"),
    ("no-offset", "No offset", "2025-03-04T10:30:00"),
    ("no-seconds", "No seconds", "2025-03-04T10:30Z"),
    ("space", "A space for the T", "2025-03-04 10:30:00Z"),
    ("offset-no-colon", "An offset without its colon", "2025-03-04T11:30:00+0100"),
    ("offset-hours-only", "An offset without minutes", "2025-03-04T11:30:00+01"),
    ("offset-and-z", "Both an offset and Z", "2025-03-04T10:30:00+00:00Z"),
    ("offset-hour-24", "An offset of 24 hours", "2025-03-04T10:30:00+24:00"),
    ("offset-minute-60", "An offset with minute 60", "2025-03-04T10:30:00+01:60"),
    ("zone-suffix", "A zone name after the offset", "2025-03-04T11:30:00+01:00[Europe/Paris]"),
    ("basic-format", "ISO 8601 without separators", "20250304T103000Z"),
    ("mail-format", "The format of a mail header", "Tue, 04 Mar 2025 10:30:00 +0000"),
    ("unpadded", "A month and day of one digit", "2025-3-4T10:30:00Z"),
    ("comma", "A comma before the fraction", "2025-03-04T10:30:00,5Z"),
    ("bare-point", "A point without a fraction", "2025-03-04T10:30:00.Z"),
    ("month-13", "Month 13", "2024-13-04T10:30:00Z"),
    ("april-31", "A day that the month lacks", "2025-04-31T10:30:00Z"),
    ("no-leap-day", "29 February of a common year", "2025-02-29T10:30:00Z"),
    ("hour-24", "Midnight as hour 24", "2025-03-04T24:00:00Z"),
    ("minute-60", "Minute 60", "2025-03-04T10:60:00Z"),
    ("second-61", "Second 61", "2025-03-04T10:30:61Z"),
    ("newline", "A newline after the Date", "2025-03-04T10:30:00Z\n"),
    ("wide-digits", "Digits outside ASCII", "２０２５-03-04T10:30:00Z"),
):
    MINIMAL.invalid(f"vcon.created_at.{name}", "date.syntax", summary, put("/created_at", date))

for name, summary, date in (
    ("zero-fraction", "A fraction of three zeros", "2025-03-04T10:30:00.000Z"),
    ("zero-fraction-offset", "A fraction of six zeros before an offset", "2025-03-04T10:30:00.000000+00:00"),
):
    MINIMAL.ruled(f"vcon.created_at.{name}", "date.zero-fraction", summary, put("/created_at", date))

UPDATED = MINIMAL.valid(
    "vcon.updated_at.later", "Updated after its creation", put("/updated_at", "2025-03-05T09:00:00Z")
)
UPDATED.valid("vcon.updated_at.equal", "Updated at its creation", put("/updated_at", MINIMAL.document["created_at"]))
UPDATED.invalid("vcon.updated_at.number", "vcon.updated_at.type", "Seconds since 1970", put("/updated_at", 1741165200))

HISTORY = RECORDING.valid(
    "party_history.time.utc",
    "An event time in UTC",
    put("/dialog/0/party_history", [{"party": 1, "time": "2025-03-04T10:00:07Z", "event": "drop"}]),
    at="/dialog/0/party_history/0/time",
)

for twin, prefix, pointer, day in (
    (UPDATED, "vcon.updated_at", "/updated_at", "2025-03-05"),
    (TEXT, "dialog.start", "/dialog/0/start", "2025-03-04"),
    (ATTACHMENT, "attachment.start", "/attachments/0/start", "2025-03-04"),
    (HISTORY, "party_history.time", "/dialog/0/party_history/0/time", "2025-03-04"),
):
    twin.valid(f"{prefix}.offset", "An offset with minutes", put(pointer, f"{day}T15:30:00+05:30"))
    twin.valid(f"{prefix}.fraction", "A fraction of a second", put(pointer, f"{day}T10:00:00.001Z"))
    twin.invalid(f"{prefix}.no-offset", "date.syntax", "No offset", put(pointer, f"{day}T10:00:00"))
    twin.ruled(
        f"{prefix}.zero-fraction",
        "date.zero-fraction",
        "A fraction of three zeros",
        put(pointer, f"{day}T10:00:00.000+00:00"),
    )

for letter, value in (("t", "2025-03-04t10:30:00Z"), ("z", "2025-03-04T10:30:00z")):
    MINIMAL.ruled(
        f"vcon.created_at.lower-case-{letter}", "date.case", f"A lower-case {letter}", put("/created_at", value)
    )
