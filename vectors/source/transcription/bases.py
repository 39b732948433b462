"""The plainest transcript. It has every member that the draft does not mark as optional."""

from vectors.source.case import Case
from vectors.source.core04.bases import CREATED, RECORDING
from vectors.source.edits import put
from vectors.source.extension_parts import ANALYSED, JSON_ANALYSIS, Members, Part, declare, scaffold

TOKEN = "wtf_transcription"


def span(id: int, start: float, end: float, text: str) -> Members:
    """A segment or a word."""
    return {"id": id, "start": start, "end": end, "text": text, "confidence": 0.75}


TRANSCRIPT: Members = {
    "transcript": {"text": "Good morning", "language": "en-US", "duration": 2.5, "confidence": 0.75},
    "segments": [span(0, 0.5, 2.25, "Good morning")],
    "metadata": {
        "created_at": CREATED,
        "processed_at": CREATED,
        "provider": "example",
        "model": "scribe-2",
        "audio": {"duration": 2.5},
        "options": {"punctuate": True},
    },
}
CORE_ANALYSIS = JSON_ANALYSIS | {"type": "transcript"}
ANALYSIS = CORE_ANALYSIS | {"type": TOKEN, "start": CREATED, "party": 0, "body": TRANSCRIPT}

ORIGINS: list[Case] = []
PLAIN = scaffold(ORIGINS, "wtf.plain", RECORDING, analysis=[CORE_ANALYSIS])
BASE = PLAIN.valid("wtf.base", "A transcript of one segment", put(ANALYSED, ANALYSIS), declare(TOKEN))
BODY = Part(BASE, f"{ANALYSED}/body", "wtf.body")
