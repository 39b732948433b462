"""The optional sections of the body, and a transcript with all of them."""

from vectors.source.edits import drop, put
from vectors.source.extension_parts import ANALYSED, Members, conversation, declare
from vectors.source.transcription.bases import ANALYSIS, BASE, BODY, ORIGINS, TOKEN, TRANSCRIPT, span

WORDS = [span(0, 0.5, 1, "Good"), span(1, 1.25, 2, "morning"), span(2, 2, 2.25, "all")]
worded = BODY.optional("words", WORDS)
word = worded.inside("words/1", "wtf.word")
word.typed(*WORDS[1])
word.absent(*WORDS[1], check="recommended", severity="warning")
word.fault("confidence", "percent", "type", "A percentage", 75)
word.fault("id", "repeated", "unique", "The id of the first word again", 0, "warning")
word.fault("end", "before-start", "order", "An end before the start", 1, "warning")
word.valid("end", "at-start", "A word without length", 1.25, "either")
word.valid("speaker", "integer", "A numbered speaker", 1).fault(
    "speaker", "boolean", "type", "true as the speaker", True
)
word.valid("speaker", "string", "A named speaker", "Caller")
word.optional("is_punctuation", False)
worded.valid("words", "punctuation", "A full stop", [*WORDS, span(3, 2.25, 2.5, ".") | {"is_punctuation": True}])

citing = worded.inside("segments/0", "wtf.segment").optional("words", [0, 1, 2])
citing.fault("words", "texts", "type", "A word in place of its index", [0, "morning"], below="/1")
citing.fault("words", "dangling", "unresolved", "A word that does not exist", [0, 1, 3], "warning", below="/2")
renumbered = put(f"{BODY.pointer}/words", [each | {"id": each["id"] + 10} for each in WORDS])
cited = f"{citing.pointer}/words"
citing.case.valid(
    "wtf.segment.words.by-position", "Positions, where the ids differ", renumbered, at=cited, expect="either"
)
citing.case.valid(
    "wtf.segment.words.by-id", "Ids, where the positions differ", put(cited, [10, 11, 12]), renumbered, expect="either"
)

SPEAKER = {"id": 0, "label": "Caller", "segments": [0], "total_time": 1.75, "confidence": 0.5}
diarised = BODY.optional("speakers", {"0": SPEAKER})
diarised.fault("speakers", "labels", "type", "A bare label for a speaker", {"0": "Caller"}, below="/0")
diarised.valid("speakers", "named", "A speaker whose id is a string", {"caller": SPEAKER | {"id": "caller"}})
speaker = diarised.inside("speakers/0", "wtf.speaker")
speaker.typed("label", "segments", "total_time", "confidence")
speaker.fault("id", "array", "type", "An array for id", [0])
speaker.fault("confidence", "percent", "type", "A percentage", 50)
speaker.fault("segments", "dangling", "unresolved", "A segment that does not exist", [0, 4], "warning", below="/1")

QUALITY: Members = {
    "audio_quality": "high",
    "background_noise": 0.25,
    "multiple_speakers": False,
    "overlapping_speech": False,
    "silence_ratio": 0.25,
    "average_confidence": 0.75,
    "low_confidence_words": 0,
    "processing_warnings": ["echo", "hum", "clipping"],
}
quality = BODY.optional("quality", QUALITY).inside("quality", "wtf.quality")
quality.typed(*QUALITY)
quality.listed("audio_quality", "medium", "low")
quality.fault("audio_quality", "other", "enum", "A grade off the list", "excellent", "warning")
quality.fault("background_noise", "decibels", "range", "A level in decibels", -40, "warning")
quality.valid("silence_ratio", "percent", "A percentage, as the text has it", 25, "either")
quality.fault("silence_ratio", "excessive", "range", "More than all of the audio", 250, "warning")
quality.fault("average_confidence", "percent", "type", "A percentage", 75)
quality.valid("multiple_speakers", "true", "Several speakers", True)
quality.valid("overlapping_speech", "true", "Speakers who overlap", True)
quality.case.valid(
    "wtf.quality.partial", "Only some of the metrics", drop(f"{quality.pointer}/silence_ratio"), expect="either"
)

PROVIDER = {"example": {"tokens": [17, 503, 9], "avg_logprob": -0.25}}
BODY.optional("extensions", PROVIDER).valid(
    "extensions", "own-scale", "A provider's confidence on its own scale", {"example": {"confidence": 75}}
)


def alternative(rank: int, confidence: float, text: str) -> Members:
    return {"rank": rank, "confidence": confidence, "transcript": {"text": text, "confidence": confidence}}


ALTERNATIVES = [
    alternative(1, 0.75, "Good morning"),
    alternative(2, 0.5, "Wood mourning"),
    alternative(3, 0.25, "Could moaning"),
]
ranked = BODY.optional("alternatives", ALTERNATIVES).inside("alternatives/0", "wtf.alternative")
ranked.typed("rank", "confidence", "transcript")
ranked.fault("rank", "zero", "range", "Ranks that start at 0", 0, "warning")
ranked.optional("segments", TRANSCRIPT["segments"])
hypothesis = ranked.inside("transcript", "wtf.hypothesis")
hypothesis.typed("text", "confidence")
for part in (ranked, hypothesis):
    part.fault("confidence", "percent", "type", "A percentage", 75)

ENTITY = {"text": "morning", "type": "TIME", "start": 1.25, "end": 2}
ENRICHMENTS = {
    "sentiment": {"overall": "neutral", "score": 0},
    "entities": [ENTITY],
    "topics": ["greeting", "time", "courtesy"],
}
enrichments = BODY.optional("enrichments", ENRICHMENTS).inside("enrichments", "wtf.enrichments")
enrichments.typed(*ENRICHMENTS)
enrichments.optional("summary", "A greeting.")
enrichments.valid("entities", "two", "Two entities", [ENTITY, {"text": "Good", "type": "ORG", "start": 0.5, "end": 1}])
enrichments.inside("entities/0", "wtf.entity").typed(*ENTITY)
sentiment = enrichments.inside("sentiment", "wtf.sentiment")
sentiment.typed("overall", "score")
sentiment.listed("overall", "positive", "negative")
sentiment.fault("overall", "other", "enum", "A sentiment off the list", "mixed", "warning")
sentiment.valid("score", "lowest", "The lowest score", -1)
sentiment.fault("score", "stars", "range", "A score out of five", 4, "warning")

STREAMING = {"session_id": "stream-17", "is_final": True, "stability": 1, "latency_ms": 120}
streaming = BODY.optional("streaming", STREAMING).inside("streaming", "wtf.streaming")
streaming.typed(*STREAMING)
streaming.valid("is_final", "false", "An interim result", False)
streaming.fault("stability", "percent", "range", "A percentage", 90, "warning")

DIARISED = TRANSCRIPT | {
    "transcript": TRANSCRIPT["transcript"] | {"text": "Good morning all"},
    "segments": [
        span(0, 0.5, 2, "Good morning") | {"speaker": 0, "words": [0, 1]},
        span(1, 2, 2.25, "all") | {"speaker": 1, "words": [2]},
    ],
    "words": WORDS,
    "speakers": {
        "0": SPEAKER | {"total_time": 1.5},
        "1": SPEAKER | {"id": 1, "label": "Agent", "segments": [1], "total_time": 0.25},
    },
}
BASE.valid(
    "wtf.analysis.party.several",
    "Two speakers, and so no party",
    drop(f"{ANALYSED}/party"),
    put(BODY.pointer, DIARISED),
)
whole = DIARISED | {
    "quality": QUALITY | {"multiple_speakers": True},
    "extensions": PROVIDER,
    "alternatives": ALTERNATIVES,
    "enrichments": ENRICHMENTS,
    "streaming": STREAMING,
}
analysis = {name: value for name, value in ANALYSIS.items() if name != "party"} | {"body": whole}
conversation(ORIGINS, "wtf", "A support call whose transcript has every section", declare(TOKEN), analysis=[analysis])
