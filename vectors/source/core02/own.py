"""What core-02 says of bodies, and of things that came only with core-03."""

from vectors.source.core02.bases import SHARED
from vectors.source.core04.bases import START
from vectors.source.edits import put

for name, array in (("attachment", "attachments"), ("analysis", "analysis")):
    twin, body = SHARED[f"{name}.encoding.json"], f"/{array}/0/body"
    twin.ruled(f"{name}.body.value.object", "content.body.value", "The object itself", put(body, {"topic": "greeting"}))
    twin.ruled(f"{name}.body.value.array", "content.body.value", "An array itself", put(body, ["b", "c", "a"]))
    twin.ruled(f"{name}.body.not-json", "content.body.json", "Words that are no JSON text", put(body, "A greeting."))

RECORDING = SHARED["base.recording"]
SHARED["dialog.parties.stereo"].invalid(
    "dialog.parties.null-channel", "dialog.parties.type", "null for an unused channel", put("/dialog/0/parties/1", None)
)
RECORDING.invalid(
    "dialog.type.recording-set",
    "dialog.type.enum",
    "A dialog type of later revisions",
    put("/dialog/1", {"type": "recording-set", "start": START, "parties": [0, 1]}),
    at="/dialog/1/type",
)
for twin, name, edit in (
    (RECORDING, "recording_set", put("/dialog/0/recording_set", 0)),
    (SHARED["base.minimal"], "party-type", put("/parties/0/type", "person")),
    (SHARED["base.minimal"], "org", put("/parties/0/org", "Example Shop")),
    (SHARED["base.analysis"], "analysis-attachment", put("/analysis/0/attachment", 0)),
):
    twin.ruled(f"parameter.later.{name}", "parameter.unknown", "A parameter of later revisions", edit)
