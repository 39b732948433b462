"""Syntax 0.3.0 (draft-ietf-vcon-vcon-core-00): the rules and sections in which it differs from core-02."""

from conformance.drafts.model import Rule
from conformance.drafts.revisions import SYNTAX_030
from conformance.drafts.revisions.core02 import DRAFT as LATER
from conformance.drafts.revisions.earlier import earlier

DRAFT = earlier(
    LATER,
    SYNTAX_030,
    "core-00",
    dropped="5.2.3",
    titles={
        "4.1.4": "must_support",
        "4.1.9": "appended",
        "4.1.9.1": "appended object",
        "4.1.10": "group array",
        "4.4.1": "attachment type or purpose",
        "4.6": "group object",
    },
    rules=(
        Rule(
            "vcon.must_support.unsupported",
            "4.1.4",
            "error",
            "A vCon whose `must_support` names an unsupported extension must only be refused or reported.",
            withholds_verdict=True,
        ),
        Rule("vcon.must_support.undeclared", "4.1.3", "warning", "A name in `must_support` should be in `extensions`."),
        Rule(
            "vcon.prior.exclusive",
            "4.1.8",
            "error",
            "A vCon must have at most one of `redacted`, `appended` and `group`.",
        ),
        Rule("group.content_hash.required", "2.4", "error", "`group.url` must come with a `content_hash`."),
        Rule("content.encoding.required", "2.3", "error", "A `body` must have an `encoding`."),
    ),
    without=(
        *("session_id.*", "dialog.session_id.*", "vcon.critical.*", "vcon.group.reserved"),
        *("dialog.transfer.distinct", "party_history.button.required"),
    ),
    words={"`amended": "`appended", "An amended": "An appended"},
)
