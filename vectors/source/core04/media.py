"""What shows only when the content is at hand: its hash, its channels and its length."""

from vectors.source.case import origin
from vectors.source.content import FILES, SECONDS, recording, reference, url
from vectors.source.core04.bases import (
    ANALYSIS_OBJECT,
    ATTACHMENT_OBJECT,
    EXTERNAL,
    EXTERNAL_DIALOG,
    HASH,
    ORIGINS,
    RECORDING_DIALOG,
    SPECIALIST,
    base64url,
    content_hash,
    wav,
)
from vectors.source.edits import drop, put

MISMATCH = "content.hash.mismatch"
DIALOG, HASHES, PARTIES, DURATION, BODY = (
    f"/dialog/0{member}" for member in ("", "/content_hash", "/parties", "/duration", "/body")
)
OTHER = FILES["call-altered.wav"]
SHA256 = content_hash(wav(), "sha256")

served = origin(ORIGINS, "content.served.dialog", "A recording that matches its hash", EXTERNAL.document, "2.4.2")
served.using(with_content=True, operations=())

served.invalid("content.served.dialog-other", MISMATCH, "The hash of another file", put(HASHES, content_hash(OTHER)))
served.invalid(
    "content.served.dialog-encoded",
    MISMATCH,
    "The hash of the file's base64url text",
    put(HASHES, content_hash(base64url(wav()).encode())),
)
both = served.valid("content.served.two-hashes", "SHA-256 beside SHA-512, both right", put(HASHES, [SHA256, HASH]))
for index, algorithm in enumerate(("sha256", "sha512")):
    both.invalid(
        f"content.served.{algorithm}-other",
        MISMATCH,
        f"Only the {algorithm} hash is of another file",
        put(f"{HASHES}/{index}", content_hash(OTHER, algorithm)),
    )
both.valid(
    "content.served.unknown-algorithm",
    "A hash that cannot be computed beside a right one",
    put(f"{HASHES}/0", SHA256.replace("sha256", "sample")),
)
served.note(
    "content.served.nothing",
    "content.unavailable",
    "A URL that serves no file",
    put("/dialog/0/url", url("missing.wav")),
    expect="either",
)

for name, array, inline in (
    ("attachment", "attachments", ATTACHMENT_OBJECT),
    ("analysis", "analysis", ANALYSIS_OBJECT),
):
    holder = {key: value for key, value in inline.items() if key not in ("body", "encoding")} | reference("chat.txt")
    right = served.valid(
        f"content.served.{name}",
        f"An external {name} that matches its hash",
        put(f"/{array}", [holder]),
        at=f"/{array}/0/content_hash",
    )
    right.invalid(
        f"content.served.{name}-other",
        MISMATCH,
        f"An external {name} whose line ends were changed",
        put(f"/{array}/0/url", url("chat-altered.txt")),
        at=f"/{array}/0/content_hash",
    )
    right.invalid(
        f"content.served.{name}-emptied",
        MISMATCH,
        f"An external {name} that is served as an empty file",
        put(f"/{array}/0/url", url("empty.txt")),
        at=f"/{array}/0/content_hash",
    )

mono = served.valid(
    "media.channels.mono-mix",
    "Three parties mixed into one channel",
    put(DIALOG, RECORDING_DIALOG | {"parties": [0, 1, 2]}),
    put("/parties/2", SPECIALIST),
    at=PARTIES,
)
stereo = mono.valid(
    "media.channels.stereo", "One party on each of two channels", put(PARTIES, [0, 1]), put(BODY, base64url(wav(2)))
)
stereo.valid("media.channels.shared", "Two of three parties on one of two channels", put(PARTIES, [[0, 2], 1]))
stereo.valid("media.channels.unused", "null for the second of two channels", put(PARTIES, [0, None]))
for name, summary, parties in (
    ("too-many", "Three entries for two channels", [0, 1, 2]),
    ("too-few", "No entry for the second of two channels", [0]),
    ("index", "A single index for two channels", 0),
    ("nested", "Two parties in one entry for two channels", [[0, 1]]),
):
    stereo.invalid(f"media.channels.{name}", "media.channels", summary, put(PARTIES, parties))
stereo.invalid(
    "media.channels.no-parties",
    "media.channels",
    "Two channels and no parties",
    drop(PARTIES),
    also=[("dialog.parties.recommended", "warning", PARTIES)],
)
external = served.valid(
    "media.channels.external",
    "An external recording with two channels",
    put(DIALOG, EXTERNAL_DIALOG | reference("stereo.wav")),
    at=PARTIES,
)
external.invalid(
    "media.channels.external-too-few", "media.channels", "One entry for two external channels", put(PARTIES, [1])
)
external.valid(
    "media.channels.mu-law",
    "Two channels in a WAV file that is not PCM",
    put(DIALOG, EXTERNAL_DIALOG | reference("mu-law.wav")),
    at=PARTIES,
)

timed = served.valid(
    "media.duration.exact",
    "The length of an inline recording",
    put(DIALOG, RECORDING_DIALOG | {"body": base64url(recording()), "duration": SECONDS}),
    at=DURATION,
)
timed.valid("media.duration.close", "Less than a second short", put(DURATION, SECONDS - 0.75))
for name, summary, duration in (
    ("milliseconds", "Milliseconds for seconds", SECONDS * 1000),
    ("long", "A second and a half too long", SECONDS + 1.5),
    ("zero", "Zero for a recording of some seconds", 0),
):
    timed.ruled(f"media.duration.{name}", "media.duration", summary, put(DURATION, duration))
wide = external.valid("media.duration.external", "The length of two external 16-bit channels", put(DURATION, SECONDS))
wide.ruled(
    "media.duration.external-doubled",
    "media.duration",
    "The lengths of two external channels added up",
    put(DURATION, 2 * SECONDS),
)
served.valid(
    "media.duration.commented",
    "A WAV file with a long comment before its samples",
    put(DIALOG, EXTERNAL_DIALOG | reference("commented.wav") | {"duration": SECONDS}),
    at=DURATION,
)
