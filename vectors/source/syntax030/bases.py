"""The vectors of core-02 in syntax 0.3.0: `appended`, `must_support`, single transfer indices and no key presses."""

from conformance.vectors.manifest import ExpectedFinding
from vectors.source.case import Case
from vectors.source.core03.bases import SEVERAL
from vectors.source.earlier import except_for, holders, inherit, renamed, unless, without, without_rules


def _without_reports(case: Case) -> bool:
    """Replace the analysis type `report`, which is not listed yet."""
    for analysis in holders(case, "/analysis/*"):
        if analysis.get("type") == "report":
            analysis["type"] = "translation"
    return case.id != "analysis.type.report"


def _encoding_always(case: Case) -> bool:
    """Make an empty body without an encoding an error, as 2.3 has no exception yet."""
    if case.id.endswith(".encoding.absent") and not case.findings:
        case.findings = (ExpectedFinding("content.encoding.required", "error", case.pointer),)
        case.expect = "reject"
    return True


ORIGINS: list[Case] = []
SHARED = inherit(
    "core-02",
    "0.3.0",
    ORIGINS,
    unless("", lambda document: "created_at" in document and document.get("vcon") is None),
    renamed("amended", "appended", ""),
    renamed("critical", "must_support", ""),
    except_for("read.value.critical.*"),
    unless("/dialog/*", lambda dialog: not dialog or any(isinstance(dialog.get(name), list) for name in SEVERAL)),
    unless("/dialog/*/party_history/*", lambda entry: entry.get("event") in ("keydown", "keyup")),
    without("/dialog/*", "session_id"),
    without("/dialog/*/party_history/*", "button"),
    without("/attachments/*", "purpose"),
    _without_reports,
    _encoding_always,
    # `group` is in use, and nothing asks that the calls of a transfer differ.
    without_rules("vcon.group.reserved", "dialog.transfer.distinct"),
    # No revision defined these, and this one does not define their successors either.
    except_for(*(f"parameter.legacy.{name}" for name in ("must_understand", "schema_version", "attachment-type"))),
)
