"""For each operation that gives more than a verdict, the check of what an implementation handed back."""

from collections.abc import Callable

from conformance.judge.checks import (
    appending,
    building,
    content,
    extending,
    jose,
    migrating,
    questions,
    reading,
    versions,
)
from conformance.judge.exchange import Exchange
from conformance.judge.faults import Fault

CHECKS: dict[str, Callable[[Exchange], list[Fault]]] = {
    "roundtrip": reading.check_round_trip,
    "read": questions.check_read,
    "build": building.check_build,
    "append": appending.check_append,
    "migrate": migrating.check_migrate,
    "sign": jose.check_sign,
    "verify": jose.check_verify,
    "encrypt": jose.check_encrypt,
    "decrypt": jose.check_decrypt,
    "hash": content.check_hash,
    "fetch": content.check_fetch,
    "amend": versions.check_amend,
    "redact": versions.check_redact,
    "extend": extending.check_extend,
}
