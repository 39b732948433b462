"""The token and the record. Every rule rests on a secondary source, so no refusal or acceptance is an error."""

from vectors.source.core04.bases import TEXT_DIALOG, content_hash
from vectors.source.edits import drop, put
from vectors.source.extension_parts import (
    ANALYSED,
    JSON_ATTACHMENT,
    REDACT,
    Part,
    conversation,
    critical_vector,
    declare,
    token_vectors,
)
from vectors.source.provenance.bases import BASE, GENERATED, ORIGINS, PLAIN, RECORD, TOKEN

token_vectors(PLAIN, BASE, "provenance", TOKEN, "Provenance")
critical_vector(BASE, "provenance", TOKEN)

holder = Part(BASE, ANALYSED, "provenance.holder", "warning")
holder.typed("provenance")
reply = PLAIN.valid(
    "provenance.dialog", "A message that a model wrote", put("/dialog/0/provenance", RECORD), declare(TOKEN)
)
reply.warning(
    "provenance.dialog.faulty",
    "provenance.record.model.required",
    "A message's record without a model",
    drop("/dialog/0/provenance/model"),
)

record = holder.inside("provenance", "provenance.record")
record.required("model", "generated_at")
record.fault("model", "flat", "type", "The model's name in place of an object", "helper-2")
record.fault("generated_at", "date-only", "syntax", "A date without a time", "2025-03-04")
record.optional("parameters", {"temperature": 0.25, "seed": 0})
record.optional("prompt", {"template": "summary-3"})
model = record.inside("model", "provenance.model")
model.required("vendor", "name")
model.optional("version", "2025-02")

# The body in the form of RFC 8785.
OUTPUT_HASH = content_hash(b'{"complaints":0,"summary":"A greeting."}')
OTHER_HASH = content_hash(b"Something else")
hashed = record.optional("output_hash", OUTPUT_HASH)
hashed.fault("output_hash", "hex", "syntax", "Hex digits without an algorithm", "5c1e" * 16)
hashed.case.note(
    "provenance.record.output_hash.other",
    "provenance.hash.mismatch",
    "The hash of something else",
    put(f"{record.pointer}/output_hash", OTHER_HASH),
    expect="either",
)
hashed.case.valid(
    "provenance.record.output_hash.redacted",
    "The hash of a body that redaction removed",
    drop(f"{ANALYSED}/body"),
    drop(f"{ANALYSED}/encoding"),
    REDACT,
    at=f"{record.pointer}/output_hash",
    expect="either",
)

INPUT = {"element": "dialog", "index": 0, "content_hash": content_hash(str(TEXT_DIALOG["body"]).encode())}
sourced = record.optional("inputs", [INPUT])
first = sourced.inside("inputs/0", "provenance.input")
first.typed(*INPUT)
first.fault("element", "plural", "enum", "The name of the array", "attachments")
first.fault("index", "dangling", "range", "A dialog that does not exist", 1)
first.fault("index", "negative", "type", "A negative index", -1)
first.fault("content_hash", "padded", "syntax", "A hash with padding", f"{INPUT['content_hash']}==")
sourced.case.note(
    "provenance.input.content_hash.other",
    "provenance.hash.mismatch",
    "The hash of something else",
    put(f"{first.pointer}/content_hash", OTHER_HASH),
    expect="either",
)
UNHASHED = [{"element": element, "index": 0} for element in ("attachment", "dialog", "analysis")]
sourced.case.valid(
    "provenance.record.inputs.several",
    "An input of each kind",
    put(f"{record.pointer}/inputs", UNHASHED),
    put("/attachments", [JSON_ATTACHMENT]),
    expect="either",
)

whole = RECORD | {"parameters": {"temperature": 0.25}, "prompt": {"template": "summary-3"}, "output_hash": OUTPUT_HASH}
call = conversation(
    ORIGINS,
    "provenance",
    "A support call with a summary that a model wrote",
    declare(TOKEN),
    analysis=[GENERATED | {"provenance": whole}],
)

for case in (*PLAIN.family(), call):
    if case.twin:
        case.using(severity="warning")
