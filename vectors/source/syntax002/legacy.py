"""Documents of 0.0.1 to upgrade to 0.0.2: `mimetype`, and `alg` with `signature`."""

from vectors.source.core04.bases import HASH, content_hash
from vectors.source.core04.legacy import leave_dialog_open
from vectors.source.edits import become, drop, put
from vectors.source.former_names import spelt
from vectors.source.syntax002.bases import ORIGINS, SHARED
from vectors.source.upgrades import Legacy, Target, has

TARGET = Target(
    "0.0.2", ("0.0.2",), ORIGINS, "7", [case for case in SHARED.values() if not case.findings and not case.fields]
)


def respelt(twin: Legacy, name: str, summary: str, result: str, at: str) -> Legacy:
    document = SHARED[result].document
    return twin.exact(name, summary, become(spelt(document, "0.0.1"), at), becomes=[become(document)])


MINIMAL = TARGET.origin("label.001", "The label 0.0.1", spelt(SHARED["base.minimal"].document, "0.0.1"))
TEXT = respelt(MINIMAL, "mimetype.text", "mimetype on a text message", "base.text", "/dialog/0/mimetype")
respelt(TEXT, "mimetype.analysis", "mimetype on an analysis", "base.analysis", "/analysis/0/mimetype")
EXTERNAL = respelt(TEXT, "alg.dialog", "alg and signature on a dialog", "base.external", "/dialog/0/alg")
respelt(TEXT, "alg.analysis", "alg and signature on an analysis", "analysis.url.plain", "/analysis/0/alg")
respelt(TEXT, "alg.redacted", "alg and signature in redacted", "redacted.url.https", "/redacted/alg")
respelt(TEXT, "alg.appended", "alg and signature in appended, whose name stays", "amended.url.https", "/appended/alg")
respelt(TEXT, "alg.group", "alg and signature in a group", "group.url.https", "/group/0/alg")
respelt(TEXT, "transfer.001", "A transfer, whose hyphenated names stay", "base.transfer", "/dialog/2/transfer-target")

_ATTACHED = SHARED["base.attachment"].document
ATTACHMENT = TEXT.exact(
    "mimetype.attachment",
    "mimetype on an attachment, which has yet to name its dialog",
    become(spelt(_ATTACHED, "0.0.1"), "/attachments/0/mimetype"),
    drop("/attachments/0/dialog"),
    becomes=[become(_ATTACHED)],
    expect="either",
)
leave_dialog_open(ATTACHMENT)
_BODY = '{"vcon": "0.0.1", "mimetype": "text/plain", "alg": "SHA-512"}'
_FORMER = put("/dialog/0/body", _BODY)
TEXT.exact(
    "body.text",
    "Former names inside a body",
    _FORMER,
    becomes=[_FORMER],
    facts=[has("/dialog/0/body", {"text": _BODY})],
    section="2.3.1",
)
TEXT.exact(
    "both.mimetype.dialog-equal",
    "mimetype and an equal mediatype",
    put("/dialog/0/mediatype", "text/plain"),
    expect="either",
)
_OTHER_HASH = content_hash(b"Other content")
EXTERNAL.open(
    "both.alg.conflict",
    "A signature and a different content_hash",
    put("/dialog/0/content_hash", _OTHER_HASH),
    facts=[has("/dialog/0/content_hash", _OTHER_HASH, HASH)],
)
