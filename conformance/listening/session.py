"""Listening for as long as a command runs, or until a signal comes."""

import asyncio
import math
import signal
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from conformance.listening.inbox import Inbox
from conformance.listening.server import ListeningServer
from conformance.transports.children import Child
from conformance.util import limits
from conformance.util.errors import SetupError

# After a signal, the command has so long to end, and then the requests that are under way have as long again.
_GRACE_SECONDS = 3
_SECONDS_BETWEEN_LOOKS = 0.02
# The system hands over a waiting connection within a few turns of the loop, and there is one between any two looks.
_QUIET_LOOKS = 8
_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


class Ending(NamedTuple):
    # Why the producer may not have sent all that it would, or empty. It has no word of the command in it.
    failure: str = ""
    is_interrupted: bool = False


def listen(inbox: Inbox, listener: socket.socket, begin: Callable[[], Child | None]) -> Ending:
    """`begin` is called once requests are taken and signals are caught, and starts the command if there is one."""
    with _signals_noted() as signals:
        return asyncio.run(_listen(ListeningServer(inbox), listener, begin, signals))


async def _listen(
    server: ListeningServer, listener: socket.socket, begin: Callable[[], Child | None], signals: list[int]
) -> Ending:
    async def until(holds: Callable[[], bool], seconds: float = math.inf, looks: int = 1) -> None:
        """Wait until it holds at so many looks in a row, the time is up, or a further signal or failure comes."""
        deadline, stops, held = time.monotonic() + seconds, len(signals) + len(server.failures), 0
        while held < looks and time.monotonic() < deadline and stops == len(signals) + len(server.failures):
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
            held = held + 1 if holds() else 0

    def has_ended() -> bool:
        return child is not None and child.wait(0)

    await server.start(listener)
    child = begin()
    try:
        await until(lambda: bool(signals) or has_ended())
        is_cut_short = child is not None and not has_ended()
        if child and is_cut_short:
            child.terminate()
            await until(has_ended, _GRACE_SECONDS)
        await until(server.is_at_rest, _GRACE_SECONDS if signals else limits.IDLE_SECONDS, _QUIET_LOOKS)
        await server.stop()
    finally:
        if child:
            child.kill()
    if server.failures:
        if not isinstance(error := server.failures[0], OSError | SetupError):
            raise error
        return Ending(f"listening broke off: {getattr(error, 'strerror', None) or error}")
    if is_cut_short:
        return Ending("the command was interrupted", is_interrupted=True)
    return Ending(f"the command {child.ending()}" if child and child.process.returncode else "")


@contextmanager
def _signals_noted() -> Iterator[list[int]]:
    """An ignored signal stays so, as under nohup. SIGINT does not, since a shell ignores it for any `&`."""
    noted: list[int] = []
    caught = (each for each in _SIGNALS if each is signal.SIGINT or signal.getsignal(each) is not signal.SIG_IGN)
    before = {each: signal.signal(each, lambda number, _: noted.append(number)) for each in caught}
    try:
        yield noted
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
