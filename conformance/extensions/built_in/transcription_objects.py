"""The objects of the World Transcription Format."""

from conformance.drafts.model import (
    Anything,
    Array,
    Boolean,
    Choice,
    Either,
    Index,
    Kind,
    Map,
    Nested,
    Number,
    ObjectType,
    Parameter,
    Pattern,
    Text,
    named,
)
from conformance.extensions import RECOMMENDED, REQUIRED
from conformance.extensions.built_in.values import INTEGER, NUMBER, OBJECT, TIMESTAMP, object_type

_CONFIDENCE = Number(span=(0, 1))
_SPEAKER = Either((INTEGER, Text()))
# The grammar of RFC 5646, 2.1, with its irregular tags by their shape.
_LANGUAGE = Pattern(
    r"(?i)(?:[a-z]{2,3}(?:-[a-z]{3}){0,3}|[a-z]{4,8})(?:-[a-z]{4})?(?:-(?:[a-z]{2}|\d{3}))?"
    r"(?:-(?:[a-z\d]{5,8}|\d[a-z\d]{3}))*(?:-[a-wyz\d](?:-[a-z\d]{2,8})+)*(?:-x(?:-[a-z\d]{1,8})+)?"
    r"|x(?:-[a-z\d]{1,8})+|i-[a-z]{3,8}|en-gb-oed|sgn-[a-z]{2}-[a-z]{2}",
    'a BCP 47 language tag, like "en-US"',
)
_TRIMMED = Pattern(lambda text: text == text.strip(), "text without white space at its ends")
_LOWER_CASE = Pattern(lambda text: text == text.lower(), "a name in lower case")


_TIMED: dict[str, Kind] = {"id": INTEGER, "start": NUMBER, "end": NUMBER, "text": Text(), "confidence": _CONFIDENCE}

# The draft does not say that any member of an optional section has to be there.
OBJECTS = (
    object_type("wtf.analysis", "6.1", {"start": TIMESTAMP, "dialog": Anything()}, RECOMMENDED, party=Index("parties")),
    object_type("wtf.misplaced", "6.1", {}),
    ObjectType(
        "wtf.body",
        "6.2",
        named(
            Parameter("transcript", "6.2.1.1", Nested("wtf.transcript"), REQUIRED),
            Parameter("segments", "6.2.1.2", Array(Nested("wtf.segment")), REQUIRED),
            Parameter("metadata", "6.2.1.3", Nested("wtf.metadata"), REQUIRED),
            Parameter("words", "6.2.2.1", Array(Nested("wtf.word"))),
            Parameter("speakers", "6.2.2.2", Map(Nested("wtf.speaker"))),
            Parameter("quality", "6.2.2.3", Nested("wtf.quality")),
            Parameter("extensions", "6.2.2.4", OBJECT),
            Parameter("alternatives", "6.2.2.5", Array(Nested("wtf.alternative"))),
            Parameter("enrichments", "6.2.2.6", Nested("wtf.enrichments")),
            Parameter("streaming", "6.2.2.7", Nested("wtf.streaming")),
        ),
    ),
    object_type(
        "wtf.transcript",
        "6.2.1.1",
        {"text": Text(), "language": Text(pattern=_LANGUAGE), "duration": Number(), "confidence": _CONFIDENCE},
    ),
    object_type(
        "wtf.segment", "6.2.1.2", _TIMED | {"text": Text(preferred=_TRIMMED)}, speaker=_SPEAKER, words=Array(INTEGER)
    ),
    object_type(
        "wtf.metadata",
        "6.2.1.3",
        {"created_at": TIMESTAMP, "processed_at": TIMESTAMP, "provider": Text(preferred=_LOWER_CASE), "model": Text()},
        processing_time=NUMBER,
        audio=Nested("wtf.audio"),
        options=OBJECT,
    ),
    object_type(
        "wtf.audio",
        "6.2.1.3",
        {},
        duration=NUMBER,
        sample_rate=INTEGER,
        channels=INTEGER,
        format=Text(),
        bitrate=INTEGER,
    ),
    object_type("wtf.word", "6.2.2.1", _TIMED, RECOMMENDED, speaker=_SPEAKER, is_punctuation=Boolean()),
    object_type(
        "wtf.speaker",
        "6.2.2.2",
        {},
        id=_SPEAKER,
        label=Text(),
        segments=Array(INTEGER),
        total_time=NUMBER,
        confidence=_CONFIDENCE,
    ),
    object_type(
        "wtf.quality",
        "6.2.2.3",
        {},
        audio_quality=Choice(("high", "medium", "low"), closed=False),
        background_noise=NUMBER,
        multiple_speakers=Boolean(),
        overlapping_speech=Boolean(),
        silence_ratio=NUMBER,
        average_confidence=_CONFIDENCE,
        low_confidence_words=INTEGER,
        processing_warnings=Array(Text()),
    ),
    object_type(
        "wtf.alternative",
        "6.2.2.5",
        {},
        rank=INTEGER,
        confidence=_CONFIDENCE,
        transcript=Nested("wtf.hypothesis"),
        segments=Array(Anything()),
    ),
    object_type("wtf.hypothesis", "6.2.2.5", {}, text=Text(), confidence=_CONFIDENCE),
    object_type(
        "wtf.enrichments",
        "6.2.2.6",
        {},
        sentiment=Nested("wtf.sentiment"),
        entities=Array(Nested("wtf.entity")),
        topics=Array(Text()),
        summary=Text(),
    ),
    object_type(
        "wtf.sentiment", "6.2.2.6", {}, overall=Choice(("positive", "negative", "neutral"), closed=False), score=NUMBER
    ),
    object_type("wtf.entity", "6.2.2.6", {}, text=Text(), type=Text(), start=NUMBER, end=NUMBER),
    object_type(
        "wtf.streaming", "6.2.2.7", {}, session_id=Text(), is_final=Boolean(), stability=NUMBER, latency_ms=INTEGER
    ),
)
