"""The token and the analysis around the body."""

from vectors.source.edits import drop, put
from vectors.source.extension_parts import (
    ANALYSED,
    ATTACHED,
    JSON_ATTACHMENT,
    Part,
    body_vectors,
    critical_vector,
    declare,
    inline_json_vectors,
    token_vectors,
    undeclared_fault,
)
from vectors.source.transcription.bases import ANALYSIS, BASE, BODY, CORE_ANALYSIS, PLAIN, TOKEN, TRANSCRIPT

undeclared = token_vectors(PLAIN, BASE, "wtf", TOKEN, "wtf")
undeclared_fault(undeclared, "wtf", "wtf.body.metadata.required", drop(f"{BODY.pointer}/metadata"))
critical_vector(BASE, "wtf", TOKEN)
body_vectors(BASE, ANALYSED, "wtf.body", "segments")
inline_json_vectors(BASE, ANALYSED, "wtf.body")

analysis = Part(BASE, ANALYSED, "wtf.analysis", "warning")
analysis.absent("start", check="recommended", severity="note")
analysis.absent("dialog", check="recommended")
analysis.typed("start", "party")
analysis.iso_timestamp("start")
analysis.valid("party", "second", "The second party as the speaker", 1)
analysis.fault("party", "dangling", "range", "A party that does not exist", 2)
analysis.valid("dialog", "array", "The dialog in an array, as core allows", [0], "either")
anonymous = BASE.valid("wtf.analysis.party.absent", "No party, and no word on who speaks", drop(f"{ANALYSED}/party"))
anonymous.note(
    "wtf.analysis.party.single",
    "wtf.analysis.party.single",
    "One speaker and no party",
    put(f"{BODY.pointer}/segments/0/speaker", 0),
    at=f"{ANALYSED}/party",
)

two = BASE.valid(
    "wtf.analysis.two",
    "A transcript for each party, with the same segment id",
    put("/analysis/2", ANALYSIS | {"party": 1}),
)
two.invalid(
    "wtf.analysis.two.faulty",
    "wtf.transcript.confidence.type",
    "A fault in the second transcript only",
    put("/analysis/2/body/transcript/confidence", 75),
)

PLAIN.warning(
    "wtf.analysis.misplaced.attachment",
    "wtf.analysis.misplaced",
    "A transcript as an attachment",
    put("/attachments", [JSON_ATTACHMENT, JSON_ATTACHMENT | {"purpose": TOKEN, "body": TRANSCRIPT}]),
    declare(TOKEN),
    at=f"{ATTACHED}/purpose",
)
PLAIN.warning(
    "wtf.analysis.misplaced.type",
    "wtf.analysis.misplaced",
    "A transcript under the type transcription",
    put(ANALYSED, CORE_ANALYSIS | {"type": "transcription", "body": TRANSCRIPT}),
    declare(TOKEN),
    at=f"{ANALYSED}/type",
)
