"""The vectors that core-05 shares with core-04, by id, and the plainest documents with what it adds."""

import json
from fnmatch import fnmatchcase

from vectors.source import jose
from vectors.source.case import Case
from vectors.source.core04.bases import SPECIALIST, START, content_hash
from vectors.source.core05.documents import SYNTAX, rewrite_document, uses_removed_dialog_features
from vectors.source.core05.verdicts import rejudge
from vectors.source.edits import put, serialise
from vectors.source.folders import cases_of
from vectors.source.forms import add_signed_and_encrypted
from vectors.source.sharing import share

# Made anew around the 0.5.0 bases, since they cannot be translated.
_PROTECTED_IDS = ("jws.*", "jwe.*", "gzip.*", "form.*", "sign.*", "encrypt.*")
_LEFT_OUT = (
    "build.*",
    "legacy.*",
    "extension.*",
    "append.intact.known.*",
    "upgraded.*",
    # Their receivers now go on a session.
    "dialog.parties.only-zero",
    "dialog.parties.unsorted",
    "conversation.mail-thread",
    "read.channel.parties.text",
    # The originator is now a session's.
    "read.originator.*",
    # An empty dialog and a token from an extension are now valid.
    "dialog.placeholder.untyped",
    "redacted.placeholder.dialog-empty",
    "dialog.*.extended",
)

ORIGINS: list[Case] = []


def _translate(case: Case) -> bool:
    if any(fnmatchcase(case.id, pattern) for pattern in _LEFT_OUT + _PROTECTED_IDS):
        return False
    if uses_removed_dialog_features(case.document):
        return False
    rewrite_document(case)
    if case.id == "json.duplicate.equal":
        case.rewrites += (lambda data: data.replace(b"0.4.0", SYNTAX.encode()),)
    return rejudge(case)


def _hashes(case: Case) -> list[str]:
    compact = json.dumps(case.document, separators=(",", ":")).encode()
    return [content_hash(data, algorithm) for data in (case.data, compact) for algorithm in ("sha256", "sha512")]


def _follow_other_vectors(shared: dict[str, Case]) -> None:
    """Sign and encrypt again what holds another vector, and then renew each hash of a prior version."""
    for case in shared.values():
        if "inner" in case.fields and "uuid" not in case.document:
            inner = shared[case.fields["inner"]].document
            is_signed = "payload" in case.document
            case.document = jose.sign(inner, layout=jose.IN_PROTECTED) if is_signed else jose.encrypt(inner)
            case.data = serialise(case.document)
    renewed = {
        old: new
        for source in cases_of("core-04")
        if source.id.startswith(("prior.version.", "conversation.")) and source.id in shared
        for old, new in zip(_hashes(source), _hashes(shared[source.id]), strict=True)
    }
    for case in shared.values():
        if case.id.startswith(("amended.", "redacted.", "conversation.")):
            text = case.data.decode()
            for old, new in renewed.items():
                text = text.replace(old, new)
            case.document, case.data = json.loads(text), text.encode()


def _add_protected_forms(shared: dict[str, Case]) -> None:
    add_signed_and_encrypted(ORIGINS, jose.IN_PROTECTED, gzipped=True)

    def adopt(siblings: list[Case]) -> None:
        siblings[:] = [case for case in siblings if case.id in shared or rejudge(case)]
        for case in siblings:
            shared[case.id] = case
            adopt(case.children)

    adopt(ORIGINS)


SHARED = share("core-04", ORIGINS, _translate)
_follow_other_vectors(SHARED)
_add_protected_forms(SHARED)

MINIMAL, TWO_PARTIES, TEXT, RECORDING, EXTERNAL, INCOMPLETE, ATTACHMENT, ANALYSIS, REDACTED = (
    SHARED[f"base.{name}"]
    for name in [
        "minimal",
        "two-parties",
        "text",
        "recording",
        "external",
        "incomplete",
        "attachment",
        "analysis",
        "redacted",
    ]
)
TEXT_DIALOG = TEXT.document["dialog"][0]
SESSION_OBJECT = {"start": START, "parties": [0, 1]}

SESSION = TWO_PARTIES.valid("base.session", "A session without dialogs", put("/sessions", [SESSION_OBJECT]))
THREE_SESSIONS = SESSION.valid(
    "vcon.sessions.order",
    "Three sessions out of time order, one for each two of three parties",
    put("/sessions/1", {"start": "2025-03-04T10:05:00Z", "parties": [0, 2]}),
    put("/sessions/2", {"start": "2025-03-04T10:03:00Z", "parties": [1, 2]}),
    put("/parties/2", SPECIALIST),
    at="/sessions",
)
