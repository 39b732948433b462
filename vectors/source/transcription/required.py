"""The transcript, its segments and its metadata."""

from vectors.source.edits import drop, put
from vectors.source.transcription.bases import BASE, BODY, span

BODY.required("transcript", "segments", "metadata")

transcript = BODY.inside("transcript", "wtf.transcript")
transcript.required("text", "language", "duration", "confidence")
transcript.valid("text", "non-ascii", "Text beyond ASCII", "Grüße, 你好 👋")
for slug, tag in (
    ("bare", "de"),
    ("script", "zh-Hant-TW"),
    ("numeric-region", "es-419"),
    ("lower-case", "en-us"),
    ("undetermined", "und"),
):
    transcript.valid("language", slug, f"The tag {tag}", tag)
for slug, summary, tag in (
    ("underscore", "A locale name", "en_US"),
    ("words", "The language's name", "English (US)"),
    ("empty", "An empty tag", ""),
):
    transcript.fault("language", slug, "syntax", summary, tag)
transcript.valid("duration", "integer", "Whole seconds", 3)
transcript.fault("duration", "negative", "type", "A negative duration", -2.5)
silence = {"text": "", "language": "en-US", "duration": 0, "confidence": 0}
BASE.valid(
    "wtf.body.segments.empty",
    "No audio, so no text and no segment",
    put(f"{BODY.pointer}/segments", []),
    put(transcript.pointer, silence),
    expect="either",
)

segment = BODY.inside("segments/0", "wtf.segment")
segment.required("id", "start", "end", "text", "confidence")
for part in (transcript, segment):
    part.valid("confidence", "zero", "The lowest confidence", 0.0)
    part.valid("confidence", "one", "The highest confidence, as an integer", 1)
    part.fault("confidence", "percent", "type", "A percentage", 75)
    part.fault("confidence", "logarithm", "type", "A log probability", -0.25)
segment.valid("id", "one", "Ids that start at 1", 1)
segment.fault("id", "fraction", "type", "An id with a fraction", 0.5)
segment.valid("start", "zero", "A start at 0, as an integer", 0)
segment.fault("end", "before-start", "order", "An end before the start", 0.25)
segment.fault("end", "at-start", "equal", "A segment without length", 0.5, "warning")
segment.fault("text", "leading-space", "form", "A space before the text", " Good morning", "warning")
segment.fault("text", "line-end", "form", "A line end after the text", "Good morning\n", "warning")
segment.valid("speaker", "integer", "A numbered speaker", 0).fault("speaker", "array", "type", "Two speakers", [0, 1])
segment.valid("speaker", "string", "A named speaker", "Caller")

timed = BASE.valid(
    "wtf.segment.end.within",
    "A segment that ends within its dialog",
    put("/dialog/0/duration", 2.5),
    at=f"{segment.pointer}/end",
    section="9.4",
)
timed.note(
    "wtf.segment.end.overrun",
    "wtf.segment.end.overrun",
    "Milliseconds for seconds",
    put(f"{segment.pointer}/end", 2250),
    expect="either",
)

SEGMENTS = [span(0, 0, 0.75, "Good"), span(1, 1, 1.5, "morning"), span(2, 1.75, 2.25, "all")]
several = BODY.valid("segments", "several", "Three segments", SEGMENTS)
several.fault("segments", "string-entry", "type", "Bare text after two segments", [*SEGMENTS[:2], "all"], below="/2")
last = several.inside("segments/2", "wtf.segment")
last.valid("id", "gap", "A gap in the ids", 7)
last.fault("id", "repeated", "unique", "The id of the first segment again", 0)
last.valid("start", "overlap", "A segment that starts before the last one ends", 1.25)

metadata = BODY.inside("metadata", "wtf.metadata")
metadata.required("created_at", "processed_at", "provider", "model")
metadata.iso_timestamp("created_at")
metadata.iso_timestamp("processed_at")
metadata.fault("provider", "capitalised", "form", "A capital letter", "Example", "warning")
metadata.optional("processing_time", 0.25)
metadata.typed("audio", "options")
metadata.valid("options", "free", "Options that reuse the draft's names", {"confidence": 80, "language": None})
# Not marked as optional, but one of the draft's examples does without them.
for name in ("audio", "options"):
    BASE.valid(f"wtf.metadata.{name}.absent", f"No {name}", drop(f"{metadata.pointer}/{name}"), expect="either")
audio = metadata.inside("audio", "wtf.audio")
audio.typed("duration")
for name, value in (("sample_rate", 8000), ("channels", 1), ("format", "wav"), ("bitrate", 64)):
    audio.optional(name, value)
