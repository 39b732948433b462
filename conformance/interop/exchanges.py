"""The exchanges of an event. Each has one grid."""

from typing import NamedTuple

from conformance.operations import GENERAL


class ExchangeKind(NamedTuple):
    title: str
    # The operation that writes the documents, and those that are then tried on them.
    source: str
    readings: tuple[str, ...]
    # Whether a document also has to say what its task said. Elsewhere only `run` holds that against the writer.
    is_end_to_end: bool = False


EXCHANGES = {
    "build": ExchangeKind("Build and read", "build", GENERAL),
    "read": ExchangeKind("Build and answer questions", "build", ("read",), True),
    "append": ExchangeKind("Build and append", "build", ("append",)),
    "sign": ExchangeKind("Sign and verify", "sign", ("verify",)),
    "encrypt": ExchangeKind("Encrypt and decrypt", "encrypt", ("decrypt",)),
    "redact": ExchangeKind("Redact and read", "redact", (*GENERAL, "read"), True),
    "extend": ExchangeKind("Extend and read", "extend", (*GENERAL, "read"), True),
}
SOURCES = tuple(dict.fromkeys(each.source for each in EXCHANGES.values()))
READINGS = tuple(dict.fromkeys(operation for each in EXCHANGES.values() for operation in each.readings))
