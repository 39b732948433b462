"""The plainest valid document of each kind, for other vectors to start from.

They hold only what every implementation is likely to take, so that one refusal hides little.
"""

import base64
import hashlib
import io
import wave

from vectors.source.case import Case, origin
from vectors.source.edits import put


def base64url(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def content_hash(data: bytes, algorithm: str = "sha512") -> str:
    return f"{algorithm}-{base64url(hashlib.new(algorithm, data).digest())}"


def wav(channels: int = 1, frames: int = 8) -> bytes:
    """A real WAV file at 8 kHz whose base64url has both `-` and `_`."""
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as recording:
        recording.setparams((channels, 1, 8000, frames, "NONE", ""))
        recording.writeframes(bytes((0xFB, 0xEF, 0xBE, 0xFF)[n // 2 % 4] for n in range(frames * channels)))
    return buffer.getvalue()


UUID = "0195a1b2-c3d4-8e5f-832a-bc92ac6830cd"
PRIOR_UUID = "0195a1b0-1111-8222-832a-bc92ac6830cd"
CREATED = "2025-03-04T10:30:00Z"
START = "2025-03-04T10:00:00Z"
URL = "https://media.invalid/call.wav"
HASH = content_hash(wav())

CALLER, AGENT, SPECIALIST = ({"tel": f"+1202555010{n}"} for n in range(3))
TEXT_DIALOG = {
    "type": "text",
    "start": START,
    "parties": [0, 1],
    "mediatype": "text/plain",
    "encoding": "none",
    "body": "Hello",
}
RECORDING_DIALOG = TEXT_DIALOG | {
    "type": "recording",
    "mediatype": "audio/x-wav",
    "encoding": "base64url",
    "body": base64url(wav()),
}
EXTERNAL_DIALOG = {
    "type": "recording",
    "start": START,
    "parties": [0, 1],
    "mediatype": "audio/x-wav",
    "url": URL,
    "content_hash": HASH,
}
INCOMPLETE_DIALOG = {"type": "incomplete", "start": START, "parties": [0, 1], "disposition": "no-answer"}
ATTACHMENT_OBJECT = {
    "purpose": "notes",
    "start": START,
    "party": 0,
    "dialog": 0,
    "mediatype": "text/plain",
    "encoding": "none",
    "body": "Order 17",
}
ANALYSIS_OBJECT = {
    "type": "summary",
    "dialog": 0,
    "vendor": "Example",
    "mediatype": "text/plain",
    "encoding": "none",
    "body": "A greeting.",
}

ORIGINS: list[Case] = []
MINIMAL = origin(
    ORIGINS,
    "base.minimal",
    "One party and no dialog",
    {"vcon": "0.4.0", "uuid": UUID, "created_at": CREATED, "parties": [CALLER]},
)
TWO_PARTIES = MINIMAL.valid("base.two-parties", "Two parties and no dialog", put("/parties/1", AGENT))
TEXT = TWO_PARTIES.valid("base.text", "An inline text message", put("/dialog", [TEXT_DIALOG]), at="/dialog/0/type")
RECORDING = TWO_PARTIES.valid(
    "base.recording", "An inline mono recording", put("/dialog", [RECORDING_DIALOG]), at="/dialog/0/type"
)
EXTERNAL = TWO_PARTIES.valid(
    "base.external", "An external recording", put("/dialog", [EXTERNAL_DIALOG]), at="/dialog/0/url"
)
INCOMPLETE = TWO_PARTIES.valid(
    "base.incomplete", "A call that nobody answered", put("/dialog", [INCOMPLETE_DIALOG]), at="/dialog/0/type"
)
RECORDING_SET = RECORDING.valid(
    "base.recording-set",
    "A set of one recording",
    put("/dialog/1", {"type": "recording-set", "start": START, "parties": [0, 1], "recordings": [0]}),
    put("/dialog/0/recording_set", 1),
    at="/dialog/1/type",
)
TWO_CALLS = RECORDING.valid(
    "base.two-calls",
    "Two recordings among three parties",
    put("/dialog/1", RECORDING_DIALOG | {"start": "2025-03-04T10:05:00Z", "parties": [0, 2]}),
    put("/parties/2", SPECIALIST),
)
TRANSFER = TWO_CALLS.valid(
    "base.transfer",
    "A blind transfer",
    put(
        "/dialog/2",
        {
            "type": "transfer",
            "start": "2025-03-04T10:04:00Z",
            "transferee": 0,
            "transferor": 1,
            "transfer_target": 2,
            "original": 0,
            "target_dialog": 1,
        },
    ),
    at="/dialog/2/type",
)
ATTACHMENT = TEXT.valid("base.attachment", "An inline attachment", put("/attachments", [ATTACHMENT_OBJECT]))
ANALYSIS = TEXT.valid("base.analysis", "An inline analysis", put("/analysis", [ANALYSIS_OBJECT]))
REDACTED = TEXT.valid("base.redacted", "A redacted version", put("/redacted", {"uuid": PRIOR_UUID, "type": "PII"}))
AMENDED = TEXT.valid("base.amended", "An amended version", put("/amended", {"uuid": PRIOR_UUID}))
