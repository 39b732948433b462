"""`extend`: adding an extension's data through the implementation's ordinary API."""

from conformance.judge.exchange import Exchange
from conformance.judge.faults import Fault


def check_extend(exchange: Exchange) -> list[Fault]:
    raise NotImplementedError
