"""The vectors of 0.3.0 in syntax 0.0.2: no extensions, and hyphens in two names of a transfer."""

from vectors.source.case import Case
from vectors.source.earlier import holders, inherit, renamed, reweighed, unless, without, without_rules

_DANGLING = reweighed("dialog.parties.range", "dialog.parties.range", "warning")


def _partial_copy(case: Case) -> bool:
    """Make a party index past the end a warning in an appended vCon, which need not repeat its prior version."""
    return _DANGLING(case) if any(holders(case, "/appended")) else True


def _name_for_sip(case: Case) -> bool:
    """A task that removed a SIP address removes the name instead."""
    if remove := case.fields.get("arguments", {}).get("remove"):
        case.using(arguments=case.fields["arguments"] | {"remove": [at.replace("/sip", "/name") for at in remove]})
    return True


ORIGINS: list[Case] = []
SHARED = inherit(
    "0.3.0",
    "0.0.2",
    ORIGINS,
    unless("", lambda document: "extensions" in document or "must_support" in document),
    without("", "extensions"),
    without("/parties/*", "sip", "did"),
    without("/dialog/*", "session_id"),
    renamed("transfer_target", "transfer-target", "/dialog/*"),
    renamed("target_dialog", "target-dialog", "/dialog/*"),
    reweighed("amended.uuid.required", "amended.reference.required", "error"),
    _partial_copy,
    without_rules("amended.data.lost", "amended.index.shifted"),
    _name_for_sip,
    sections={"4.1.6": "4.1.4", "4.1.8": "4.1.6", "4.1.9": "4.1.7"},
)
