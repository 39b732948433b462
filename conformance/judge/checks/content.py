"""`hash` and `fetch`."""

from conformance.documents.hashes import Digests, tokens_of
from conformance.drafts.syntaxes import SYNTAXES
from conformance.judge.exchange import Exchange
from conformance.judge.faults import Fault, own_cause
from conformance.judge.output import difference_of
from conformance.util.parsing import parse


def check_hash(exchange: Exchange) -> list[Fault]:
    (fact,) = exchange.vector.facts
    token = exchange.returned.decode(errors="replace").strip()
    if token in fact.one_of:
        return []
    difference = difference_of("", fact.one_of[0], token)
    rule, reason = SYNTAXES["hash"].diagnose(token) or ("content.hash.mismatch", "it is not the content's SHA-512")
    section = exchange.draft.rules[rule].section
    return [Fault("writes-invalid", "error", section, "", "hash.wrong", (rule,), {}, rule, difference, finding=reason)]


def check_fetch(exchange: Exchange) -> list[Fault]:
    dialog = parse(exchange.sent)[0]["dialog"][0]
    tokens = tokens_of(dialog.get("content_hash") or f"sha512-{dialog['signature']}", "").values()
    digests = Digests(tokens, [exchange.returned])
    if not any(map(digests.contradicts, tokens)):
        return []
    return [own_cause("data-changed", exchange.draft.rules["url.https"].section, "/dialog/*/url", "fetch.other-bytes")]
