"""`appended`, the former names of `critical`, and the former token of the transcription extension."""

from vectors.source.core04 import bases
from vectors.source.core04.bases import PRIOR_UUID, content_hash
from vectors.source.core04.legacy import CURRENT, LABELS, MINIMAL, TEXT, respelt, slug
from vectors.source.edits import drop, put
from vectors.source.upgrades import gone, has

APPENDED = {
    syntax: respelt(
        TEXT[syntax], f"appended.{slug(syntax)}", f"appended in {syntax}", bases.AMENDED.document, "/appended"
    )
    for syntax in LABELS
}
LATEST = APPENDED["0.3.0"]
_LOCATED = {"uuid": PRIOR_UUID, "url": "https://media.invalid/prior.vcon", "content_hash": content_hash(b"Prior")}
LATEST.exact(
    "appended.url", "appended with a URL and a hash", put("/appended", _LOCATED), becomes=[put("/amended", _LOCATED)]
)
LATEST.exact("appended.040", "appended under the label 0.4.0", put("/vcon", "0.4.0"), expect="either")
LATEST.exact(
    "both.appended.equal", "appended and an equal amended", put("/amended", {"uuid": PRIOR_UUID}), expect="either"
)
LATEST.exact("both.appended.empty", "appended beside an empty amended", put("/amended", {}), expect="either")
_OTHER_UUID = "0195a1b1-3333-8444-832a-bc92ac6830cd"
LATEST.open(
    "both.appended.conflict",
    "appended and a different amended",
    put("/amended", {"uuid": _OTHER_UUID}),
    facts=[has("/amended/uuid", _OTHER_UUID, PRIOR_UUID)],
)
_INLINE = '{"payload": "e30", "signatures": []}'
APPENDED["0.0.2"].open(
    "appended.inline",
    "The prior version inside appended, for which there is no place now",
    put("/appended/body", _INLINE),
    put("/appended/encoding", "json"),
    facts=[has("/amended/uuid", PRIOR_UUID), gone("/appended")],
)
REDACTED = respelt(
    TEXT["0.3.0"], "redacted", "redacted, whose name stays", bases.REDACTED.document, "/redacted", "4.1.8"
)
REDACTED.exact("appended.empty", "An empty appended beside redacted", put("/appended", {}), expect="either")

# Nobody supports these extensions, so a refusal is right too. Losing the demand is not.
_NAMES = ["example-seal", "example-zone", "example-audit"]
OLD = MINIMAL["0.3.0"]
OLD.exact("must_support.empty", "An empty must_support", put("/must_support", []))
MUST_SUPPORT = OLD.open(
    "must_support.one",
    "One name in must_support",
    put("/must_support", _NAMES[:1]),
    put("/extensions", _NAMES[:1]),
    facts=[has("/critical", _NAMES[:1]), gone("/must_support")],
)
MUST_SUPPORT.open(
    "must_support.several",
    "Three names in must_support",
    put("/must_support", _NAMES),
    put("/extensions", _NAMES),
    facts=[has("/critical", _NAMES, sorted(_NAMES)), gone("/must_support")],
)
for name, summary, edit in (
    ("must_support.undeclared", "A name in must_support that extensions lacks", drop("/extensions")),
    ("must_support.040", "must_support under the label 0.4.0", put("/vcon", "0.4.0")),
    ("both.must_support.equal", "must_support and an equal critical", put("/critical", _NAMES[:1])),
    ("both.must_support.empty", "must_support beside an empty critical", put("/critical", [])),
):
    MUST_SUPPORT.open(name, summary, edit, facts=[has("/critical", _NAMES[:1]), gone("/must_support")])
MUST_SUPPORT.open(
    "both.must_support.conflict",
    "must_support and critical with different names, both of which are needed",
    put("/critical", _NAMES[1:2]),
    put("/extensions", _NAMES[:2]),
    facts=[has("/critical", _NAMES[:2], _NAMES[1::-1], severity="warning")],
)

OLD.likely("must_understand.empty", "An empty must_understand", put("/must_understand", []))
_DECLARED = put("/extensions", _NAMES[:1])
MUST_UNDERSTAND = OLD.likely(
    "must_understand.one",
    "One name in must_understand",
    put("/must_understand", _NAMES[:1]),
    _DECLARED,
    becomes=[put("/critical", _NAMES[:1]), _DECLARED],
)
MUST_UNDERSTAND.likely("must_understand.040", "must_understand under the label 0.4.0", put("/vcon", "0.4.0"))
MUST_UNDERSTAND.likely(
    "both.must_understand.equal", "must_understand and an equal critical", put("/critical", _NAMES[:1])
)
MUST_UNDERSTAND.open(
    "both.must_understand.must_support",
    "must_understand and must_support with different names",
    put("/must_support", _NAMES[1:2]),
    put("/extensions", _NAMES[:2]),
    facts=[has("/critical", _NAMES[:2], _NAMES[1::-1], severity="warning")],
)

_TOKEN = "wtf_transcription"
WTF = OLD.likely("wtf.token", "The token wtf", put("/extensions", ["wtf"]), becomes=[put("/extensions", [_TOKEN])])
WTF.likely(
    "wtf.among-others",
    "The token wtf between two others",
    put("/extensions", ["lawful_basis", "wtf", "CC"]),
    becomes=[put("/extensions", ["lawful_basis", _TOKEN, "CC"])],
)
WTF.likely("both.wtf", "The token wtf beside its successor", put("/extensions", ["wtf", _TOKEN]))
WTF.open(
    "wtf.must_support",
    "The token wtf in must_support",
    put("/must_support", ["wtf"]),
    facts=[has("/critical", [_TOKEN], ["wtf"]), has("/extensions", [_TOKEN], severity="warning")],
)
CURRENT.likely(
    "wtf.040",
    "The token wtf under the label 0.4.0",
    put("/extensions", ["wtf"]),
    becomes=[put("/extensions", [_TOKEN])],
)
_UNKNOWN = put("/extensions", ["example-wtf"])
OLD.exact("extensions.kept", "Another token that has wtf in it", _UNKNOWN, becomes=[_UNKNOWN], section="4.1.3")
