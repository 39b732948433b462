"""`build`."""

from conformance.judge.exchange import Exchange
from conformance.judge.faults import Fault


def check_build(exchange: Exchange) -> list[Fault]:
    raise NotImplementedError
