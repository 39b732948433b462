"""Tasks that derive a new version from the vector: amending and redacting."""

from vectors.source.case import Case, origin
from vectors.source.core04.bases import ANALYSIS, ANALYSIS_OBJECT, ORIGINS, PRIOR_UUID, TEXT, content_hash
from vectors.source.core04.conversations import CALL
from vectors.source.edits import Edit, become, put
from vectors.source.jose import sign

AMEND, REDACT = "4.1.9", "4.1.8"
REPORT = ANALYSIS_OBJECT | {"type": "report", "body": "No complaint."}
# The URL and hash are those of an older version, so a new reference must not keep them.
AMENDS = {"uuid": PRIOR_UUID, "url": "https://archive.invalid/prior.vcon", "content_hash": content_hash(b"Older")}
REDACTS = {"uuid": PRIOR_UUID, "type": "PCI"}


def further_sources(twin: Case, task: str, section: str) -> None:
    """The same task on a source that already has a prior version, and on a signed one."""
    for name, reference in (("amended", AMENDS), ("redacted", REDACTS)):
        source = twin.valid(
            f"{task}.{name}", f"A source that is itself {name}", put(f"/{name}", reference), section=section
        )
        # A copy would have both references, which exclude each other, so refusing is reasonable.
        source.expect = "accept" if name.startswith(task) else "either"
    signed = twin.valid(
        f"{task}.signed", "A source in the signed form", become(sign(twin.document)), section=section, expect="either"
    )
    signed.using(forms=("signed",), identity="signer", inner=twin.id)


small = origin(ORIGINS, "amend.first-analysis", "An analysis for a vCon that has none", TEXT.document, AMEND)
small.using(operations=("amend",), arguments={"analysis": REPORT})
further_sources(small, "amend", AMEND)
small.valid(
    "amend.second-analysis", "An analysis to follow another", put("/analysis", [ANALYSIS_OBJECT]), section=AMEND
)
small.valid("amend.rich", "A call with attachments, analyses and updated_at", become(CALL.document), section=AMEND)
small.valid("amend.json-body", "An analysis whose body is a JSON object", at="/analysis", section=AMEND).using(
    arguments={"analysis": REPORT | {"mediatype": "application/json", "encoding": "json", "body": {"complaints": 0}}}
)


def removal(twin: Case, name: str, summary: str, remove: list[str], *edits: Edit) -> Case:
    task = twin.valid(f"redact.{name}", summary, *edits, at=remove[0], section=REDACT)
    return task.using(arguments={"type": "PII", "remove": remove})


small = origin(ORIGINS, "redact.parameter", "Remove a party's number", ANALYSIS.document, REDACT)
small.using(operations=("redact",), arguments={"type": "PII", "remove": ["/parties/0/tel"]})
further_sources(small, "redact", REDACT)
removal(small, "body", "Remove inline content", ["/dialog/0/body"])
removal(small, "first-party", "Remove the first party, so that the second could move", ["/parties/0"])
rich = removal(
    small, "rich", "Remove one name from a call with much to keep", ["/parties/0/name"], become(CALL.document)
)
removal(rich, "url", "Remove the URL of external content", ["/dialog/0/url"])
removal(rich, "first-attachment", "Remove the first of two attachments that an analysis lists", ["/attachments/0"])
removal(rich, "first-analysis", "Remove the first of two analyses", ["/analysis/0"])
removal(rich, "last-analysis", "Remove the last of two analyses", ["/analysis/1"])
removal(
    rich,
    "several",
    "Remove an element, a parameter of the one after it, and the subject",
    ["/parties/0", "/parties/1/sip", "/subject"],
)
removal(
    small,
    "first-dialog",
    "Remove the first of two dialogs, where an analysis is of the second",
    ["/dialog/0"],
    put("/dialog/1", TEXT.document["dialog"][0] | {"parties": [1, 0], "body": "Good morning"}),
    put("/analysis/0/dialog", 1),
)
