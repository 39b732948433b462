"""A dialog's type, times, disposition and labels; placeholders; the order of dialogs."""

from vectors.source.core04.bases import (
    INCOMPLETE,
    INCOMPLETE_DIALOG,
    RECORDING,
    RECORDING_DIALOG,
    TEXT,
    TEXT_DIALOG,
    TWO_PARTIES,
)
from vectors.source.core04.dialog_table import PRESENT
from vectors.source.edits import Literal, drop, put

value: object

# type

for name, rule, summary, value in (
    ("null", "required", "A null type", None),
    ("number", "type", "A number for the type", 0),
    ("array", "type", "A good type inside an array", ["text"]),
    ("unknown", "enum", "A type that is not on the list", "chat"),
    ("capitalised", "enum", "A type with a capital letter", "Text"),
    ("empty", "enum", "An empty string for the type", ""),
):
    TEXT.invalid(f"dialog.type.{name}", f"dialog.type.{rule}", summary, put("/dialog/0/type", value))
for medium in ("audio", "video"):
    RECORDING.invalid(
        f"dialog.type.{medium}", "dialog.type.enum", f"The medium, {medium}, as the type", put("/dialog/0/type", medium)
    )
RECORDING.invalid(
    "dialog.type.underscore",
    "dialog.type.enum",
    "The type recording-set spelt with an underscore",
    put("/dialog/1", {"type": "recording_set", "start": TEXT_DIALOG["start"], "parties": [0, 1], "recordings": [0]}),
    at="/dialog/1/type",
)

extended = INCOMPLETE.valid(
    "dialog.extension.declared",
    "A core dialog beside an unknown extension that is declared",
    put("/extensions", ["example-calls"]),
)
extended.warning(
    "dialog.type.extended",
    "dialog.type.enum",
    "An unknown type that a declared extension may define",
    put("/dialog/0/type", "screen-share"),
    drop("/dialog/0/disposition"),
)
extended.warning(
    "dialog.disposition.extended",
    "dialog.disposition.enum",
    "An unknown disposition that a declared extension may define",
    put("/dialog/0/disposition", "blocked"),
)
extended.invalid(
    "dialog.disposition.no-extension",
    "dialog.disposition.enum",
    "An unknown disposition beside an empty list of extensions",
    put("/dialog/0/disposition", "blocked"),
    put("/extensions", []),
)

# Placeholders

placeholders = {
    dialog["type"]: TWO_PARTIES.valid(
        f"dialog.placeholder.{dialog['type']}",
        f"A placeholder of type {dialog['type']}",
        put("/dialog", [dialog]),
        at="/dialog/0",
        section="4.3",
    )
    for dialog in (
        {"type": "recording"},
        {"type": "text"},
        {"type": "transfer"},
        {"type": "incomplete", "disposition": "failed"},
    )
}
placeholders["recording"].valid(
    "dialog.placeholder.repeated",
    "Two equal placeholders, distinct by index",
    put("/dialog/1", {"type": "recording"}),
    section="4.3",
)
placeholders["recording"].invalid(
    "dialog.placeholder.untyped", "dialog.type.required", "An empty object as a placeholder", drop("/dialog/0/type")
)
placeholders["incomplete"].invalid(
    "dialog.placeholder.no-disposition",
    "dialog.disposition.required",
    "A placeholder of type incomplete without its disposition",
    drop("/dialog/0/disposition"),
)
placeholders["recording"].invalid(
    "dialog.placeholder.recording-set",
    "dialog.recordings.required",
    "A placeholder of type recording-set",
    put("/dialog/0/type", "recording-set"),
    at="/dialog/0/recordings",
)

# Order

unsorted = TEXT.valid(
    "dialog.order.unsorted",
    "Three messages out of time order",
    put(
        "/dialog",
        [
            TEXT_DIALOG | {"start": "2025-03-04T10:01:00Z", "body": "Hello", "parties": [1, 0]},
            TEXT_DIALOG | {"start": "2025-03-04T10:02:00Z", "body": "Thanks"},
            TEXT_DIALOG | {"body": "Good morning"},
        ],
    ),
)
unsorted.invalid(
    "dialog.type.last-unknown",
    "dialog.type.enum",
    "An unknown type in the last of three dialogs",
    put("/dialog/2/type", "email"),
)
TEXT.valid(
    "dialog.order.mixed-types",
    "Three types of dialog that start at the same time",
    put("/dialog", [RECORDING_DIALOG, TEXT_DIALOG, INCOMPLETE_DIALOG]),
)
TEXT.valid("dialog.order.repeated", "The same message sent twice", put("/dialog/1", TEXT_DIALOG), at="/dialog")

# start and duration

TEXT.invalid("dialog.start.epoch", "dialog.start.type", "Seconds since 1970", put("/dialog/0/start", 1741082400))

timed = PRESENT["text", "duration"]
for name, summary, value in (
    ("zero", "No time at all", 0),
    ("integer", "A minute as an integer", 60),
    ("whole-float", "A minute with a decimal point", 60.0),
    ("fraction", "Seconds and milliseconds", 12.345),
    ("below-one", "Less than a second", 0.25),
    ("precise", "More digits than a 32-bit float keeps", 3600.123456),
    ("exponent", "A decimal point and an exponent", Literal("1.25E+2")),
    ("beyond-32-bits", "More seconds than 32 bits hold", 2**32 + 1),
    ("largest", "The largest UnsignedInt", 2**53 - 1),
):
    timed.valid(f"dialog.duration.{name}", summary, put("/dialog/0/duration", value))
for name, summary, value in (
    ("zero-float", "Zero with a decimal point", 0.0),
    ("bare-exponent", "An exponent without a decimal point", Literal("1e-05")),
    ("beyond-double", "More digits than a 64-bit float keeps", Literal("60.12345678901234567890123")),
):
    timed.valid(f"dialog.duration.{name}", summary, put("/dialog/0/duration", value))
for name, summary, value in (
    ("negative", "Minus one for an unknown duration", -1),
    ("negative-fraction", "A negative number that truncates to zero", -0.5),
    ("string", "Seconds in a string", "60"),
    ("iso-8601", "An ISO 8601 duration", "PT1M"),
    ("boolean", "A boolean for the duration", True),
):
    timed.invalid(f"dialog.duration.{name}", "dialog.duration.type", summary, put("/dialog/0/duration", value))

# disposition: the base has no-answer.

for reason in ("congestion", "failed", "busy", "hung-up", "voicemail-no-message"):
    INCOMPLETE.valid(f"dialog.disposition.{reason}", f"The disposition {reason}", put("/dialog/0/disposition", reason))
for name, rule, summary, value in (
    ("null", "required", "A null disposition", None),
    ("number", "type", "A SIP status code for the disposition", 486),
    ("outcome", "enum", "An agent's outcome code for the disposition", "resolved"),
    ("upper-case", "enum", "A disposition in upper case", "BUSY"),
    ("underscore", "enum", "A disposition spelt with an underscore", "no_answer"),
    ("prefix", "enum", "The first word of a disposition", "voicemail"),
    ("empty", "enum", "An empty string for the disposition", ""),
):
    INCOMPLETE.invalid(
        f"dialog.disposition.{name}", f"dialog.disposition.{rule}", summary, put("/dialog/0/disposition", value)
    )

# filename, application and message_id

for parameter, name, summary, value in (
    ("filename", "unicode", "A file name with spaces and letters outside ASCII", "Grüße an 東京 (1).txt"),
    ("filename", "no-extension", "A file name without an extension", "hello"),
    ("filename", "other-extension", "A file name that suggests another media type", "hello.wav"),
    ("application", "empty", "An empty string for the application", ""),
    ("message_id", "smtp", "A mail Message-ID with its angle brackets", "<Ab1.20250304@mail.invalid>"),
    ("message_id", "digits", "A message ID of digits with leading zeros", "0012345678901234567890"),
):
    PRESENT["text", parameter].valid(f"dialog.{parameter}.{name}", summary, put(f"/dialog/0/{parameter}", value))
for parameter, name, summary, value in (
    ("filename", "array", "An array of file names", ["hello.txt"]),
    ("application", "object", "An object for the application", {"name": "Example Meet"}),
    ("message_id", "number", "A number for the message ID", 17),
):
    PRESENT["text", parameter].invalid(
        f"dialog.{parameter}.{name}", f"dialog.{parameter}.type", summary, put(f"/dialog/0/{parameter}", value)
    )
