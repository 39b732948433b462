"""The vectors of core-04 as core-03 judges them: no table of dialog types, and no typed placeholders."""

from conformance.util import pointers
from conformance.vectors.manifest import ExpectedFinding
from vectors.source.case import Case
from vectors.source.earlier import except_for, excuse, holders, inherit, unless
from vectors.source.forms.gzipped import stored

SEVERAL = ("transfer_target", "original", "consultation", "target_dialog")
_ANY_TYPE = ("session_id.forbidden", "party_history.forbidden", "message_id.forbidden", "duration.meaningless")


def _is_transfer(dialog: dict[str, object]) -> bool:
    return dialog["type"] == "transfer" if "type" in dialog else "transferee" in dialog


def _complete(case: Case) -> bool:
    """Leave out a vector whose dialog lacks a parameter that core-03 asks for, unless that lack is its point."""
    lacks = [
        name
        for dialog in holders(case, "/dialog/*")
        for name in ("start", "transfer_target" if _is_transfer(dialog) else "parties")
        if name not in dialog
    ]
    if not lacks:
        return True
    if not case.id.startswith("table.") or not case.id.endswith(f".{lacks[0]}.absent"):
        return False
    if lacks == ["transfer_target"]:
        case.findings = (ExpectedFinding("dialog.transfer_target.recommended", "warning", case.pointer),)
        case.expect = "either"
    else:
        case.findings = (ExpectedFinding(f"dialog.{lacks[0]}.required", "error", case.pointer),)
        case.expect = "reject"
    return True


def _without_table(case: Case) -> bool:
    """Drop the findings that only core-04's table calls for. A reader may still refuse such a dialog."""
    for rule in _ANY_TYPE:
        excuse(case, f"dialog.{rule}", "either")
    for finding in case.findings:
        if finding.rule in ("dialog.mediatype.forbidden", "dialog.filename.forbidden"):
            dialog = pointers.resolve(case.document, finding.pointer.rpartition("/")[0])
            if dialog["type"] != "transfer":
                excuse(case, finding.rule, "either")
    return True


def _around_twin(case: Case) -> bool:
    """Wrap the twin's own document, so that the revisions before this one can change it."""
    if case.id == "gzip.unsigned":
        case.rewrites, case.section = (stored,), "6.2"
    elif case.id == "gzip.corrupt.truncated":
        case.rewrites = (stored, lambda data: data[:100])
    return True


def _plain_parties(case: Case) -> bool:
    """Take each party's uuid out of these tasks, so that a library that demands a UUID there can still do them."""
    if case.id.startswith(("amend.", "redact.")):
        for party in holders(case, "/parties/*"):
            party.pop("uuid", None)
    return True


def _lacks_parties(document: dict[str, object]) -> bool:
    return "created_at" in document and "parties" not in document


ORIGINS: list[Case] = []
SHARED = inherit(
    "core-04",
    "core-03",
    ORIGINS,
    _complete,
    _without_table,
    # Their twin points at a recording set, which is contested here.
    except_for("table.transfer.recording_set.present", "table.transfer.recordings.present"),
    _around_twin,
    _plain_parties,
    unless("", _lacks_parties),
    except_for(*(f"dialog.{name}.array" for name in SEVERAL)),
)
