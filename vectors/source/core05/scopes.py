"""What an attachment belongs to, and what an analysis was made from."""

from conformance.drafts.model import RULED
from vectors.source.core04.bases import ANALYSIS_OBJECT, ATTACHMENT_OBJECT
from vectors.source.core05.bases import ANALYSIS, ATTACHMENT, SESSION, SHARED, THREE_SESSIONS
from vectors.source.core05.dialogs import EMPTY
from vectors.source.core05.indices import bad_entry, bad_index
from vectors.source.edits import drop, put

for owner, array, name, base, element in (
    ("attachment", "attachments", "session", ATTACHMENT, ATTACHMENT_OBJECT),
    ("analysis", "analysis", "sessions", ANALYSIS, ANALYSIS_OBJECT),
):
    stem, pointer = f"{owner}.{name}", f"/{array}/0/{name}"
    both = base.valid(f"{stem}.with-dialog", f"An {owner} of a dialog and of its session", put(pointer, 0))
    alone = both.valid(
        f"{stem}.alone", f"An {owner} of a session and of no dialog", drop(f"/{array}/0/dialog"), at=pointer
    )
    add = put(f"/{array}", alone.document[array])
    SESSION.valid(f"{stem}.no-dialogs", f"An {owner} of a session in a vCon without dialogs", add, at=pointer)
    third = THREE_SESSIONS.valid(f"{stem}.third", f"An {owner} of the third session", add, put(pointer, 2), at=pointer)
    third.valid(f"{stem}.array.unsorted", "Three sessions in no sorted order", put(pointer, [1, 2, 0]))
    listed = both.valid(f"{stem}.array.one", "A list of one session", put(pointer, [0]))
    listed.valid(f"{stem}.array.empty", "An empty list of sessions beside a dialog", put(pointer, []))
    bad_index(both, stem, pointer, 1, can_be_array=True)
    bad_entry(listed, stem, f"{pointer}/1", 1)
    EMPTY.valid(
        f"{owner}.dialog.emptied",
        f"An {owner} of an empty dialog",
        put(f"/{array}", [element]),
        at=f"/{array}/0/dialog",
    )

# The attachment's parameter is singular and the analysis's plural.
ATTACHMENT.invalid(
    "attachment.session.plural",
    "attachment.scope.required",
    "sessions for session, and no dialog",
    drop("/attachments/0/dialog"),
    put("/attachments/0/sessions", 0),
    also=[("parameter.unknown", RULED, "/attachments/0/sessions")],
)
ANALYSIS.ruled("analysis.sessions.singular", "parameter.unknown", "session for sessions", put("/analysis/0/session", 0))

FIRST, SECOND = "/analysis/0/analysis", "/analysis/1/analysis"
REPORT = ANALYSIS_OBJECT | {"type": "report", "body": "No complaint."}
derived = ANALYSIS.valid(
    "analysis.analysis.with-dialog",
    "An analysis of a dialog and of the analysis before it",
    put("/analysis/1", REPORT | {"analysis": 0}),
    at=SECOND,
)
derived.valid(
    "analysis.analysis.alone", "An analysis of another and of no dialog", drop("/analysis/1/dialog"), at=SECOND
)
derived.valid("analysis.analysis.forward", "An analysis of one that comes later", put(FIRST, 1), drop(SECOND))
listed = derived.valid("analysis.analysis.array.one", "A list of one analysis", put(SECOND, [0]))
SHARED["analysis.order"].valid(
    "analysis.analysis.array.unsorted",
    "Three analyses in no sorted order as the input of a fourth",
    put("/analysis/3", REPORT | {"analysis": [1, 2, 0]}),
    at="/analysis/3/analysis",
)
derived.valid("analysis.analysis.loop", "Two analyses that are each other's input", put(FIRST, 1), expect="either")
for twin, name, summary, edit in (
    (derived, "self", "An analysis of itself", put(SECOND, 1)),
    (derived, "self-zero", "The first analysis as its own input", put(FIRST, 0)),
    (listed, "array.self", "An analysis of another and of itself", put(f"{SECOND}/1", 1)),
):
    twin.invalid(f"analysis.analysis.{name}", "analysis.analysis.self", summary, edit)
bad_index(derived, "analysis.analysis", SECOND, 2, can_be_array=True)
bad_entry(listed, "analysis.analysis", f"{SECOND}/1", 2)
