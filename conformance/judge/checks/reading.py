"""`roundtrip`: what comes back means what was sent."""

from conformance.documents.opaque import is_rearranged
from conformance.judge.checks.jose import envelope_faults
from conformance.judge.exchange import Exchange
from conformance.judge.extensions import extension_faults
from conformance.judge.faults import Fault
from conformance.judge.keeping import is_unclaimed, keeping_faults
from conformance.judge.output import carried_faults, open_output, outer_faults
from conformance.util.parsing import parse_plain
from conformance.validator.document import Validator

_LARGE_BYTES = 500_000


def check_round_trip(exchange: Exchange) -> list[Fault]:
    if _is_untouched(exchange.sent, exchange.returned):
        return []
    validator = Validator(exchange.draft)
    before, after = validator.open(exchange.sent), open_output(validator, exchange.returned)
    if is_unclaimed(exchange):
        return keeping_faults(exchange, before.document or {}, after.document or {})
    if exchange.draft.extension:
        return extension_faults(exchange.draft, before, after)
    if before.forms[0] == "unsigned":
        return carried_faults(validator, before, after)
    return envelope_faults(exchange.draft, before, after) + outer_faults(exchange.draft, before, after)


def _is_untouched(sent: bytes, returned: bytes) -> bool:
    """Most answers differ at most in white space, escapes and member order, and so can break no rule anew."""
    if sent == returned:
        return True
    before = parse_plain(sent)
    return type(before) is dict and is_rearranged(before, parse_plain(returned), len(sent) > _LARGE_BYTES)
