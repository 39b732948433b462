"""Good signatures under chains that a careful verifier refuses.

The draft has no rule on paths, so taking one is a warning. The verifier is given the certificate of an honest signer,
who has not signed these. One that trusts that key alone and reads no chain therefore refuses them all.
"""

from conformance.drafts.model import RULED
from vectors.source import jose
from vectors.source.case import Case, by_id
from vectors.source.core04.bases import UUID
from vectors.source.edits import become
from vectors.source.forms.signed import CHAIN, SIGNATURE, VERIFY, X5C, jws_in
from vectors.source.jose import Layout
from vectors.source.pki import OTHER_ROOT, STRANGER

_UNANCHORED = "jws.chain.unknown-root"


def add_bad_chains(origins: list[Case], layout: Layout) -> None:
    cases = by_id(origins)
    text, signed = cases["base.text"], cases["jws.text"]

    def under(chain: list[str], key: str = STRANGER) -> jose.Json:
        return jws_in(layout, text.document, header={"x5c": chain, "uuid": UUID}, identity=key)

    def refused(case: Case, lapse: str) -> None:
        explained_by = None if case.id == _UNANCHORED else _UNANCHORED
        case.section, case.expect = "5.2.2", "reject"
        case.using(operations=VERIFY, severity="warning", lapse=f"chain.{lapse}", explained_by=explained_by)

    other = signed.valid(
        "jws.chain.other-anchor",
        "A good chain under another anchor, which the verifier is given",
        become(under(jose.x5c(OTHER_ROOT), OTHER_ROOT), X5C),
        section="5.2.2",
    ).using(operations=VERIFY, severity="warning", identity=OTHER_ROOT)

    for twin, name, lapse, summary, chain, key in (
        (signed, "unknown-root", "anchor", "A chain under a root of the signer's own", STRANGER, STRANGER),
        (signed, "expired", "dates", "A certificate that has expired", "expired", "expired"),
        (signed, "issued-by-leaf", "authority", "A certificate issued by one that is no CA", None, STRANGER),
        (other, "not-yet-valid", "dates", "A certificate that is not valid yet", None, STRANGER),
        (other, "issuer-expired", "dates", "An intermediate that has expired", None, STRANGER),
        (other, "no-key-cert-sign", "key-usage", "An intermediate without keyCertSign", None, STRANGER),
        (other, "path-length", "path-length", "More intermediates than one of them allows", None, STRANGER),
        (other, "critical-extension", "extension", "A critical extension that nobody knows", None, STRANGER),
    ):
        refused(twin.valid(f"jws.chain.{name}", summary, become(under(jose.x5c(chain or name), key), X5C)), lapse)

    for name, summary, broken in (
        ("unlinked", "A stranger's certificate before a good chain", [jose.x5c(STRANGER)[0], *CHAIN[1:]]),
        ("impostor", "A certificate that names an issuer who has not signed it", jose.x5c("impostor")),
    ):
        refused(signed.ruled(f"jws.chain.{name}", "jws.x5c.order", summary, become(under(broken), X5C)), "link")

    backwards = signed.invalid(
        "jws.chain.reversed",
        "jws.signature.invalid",
        "A chain with the root first and the signer last",
        become(under(jose.x5c("second")[::-1], "second"), SIGNATURE),
        also=[("jws.x5c.order", RULED, X5C)],
    )
    refused(backwards, "order")
