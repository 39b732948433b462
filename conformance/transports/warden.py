"""Ends what the suite started once the suite has gone, even by SIGKILL: `python warden.py MARK`.

Standard input has a line `+GROUP` or `-GROUP` as each process group starts and ends, and closes with the suite.
"""

import os
import signal
import sys
from contextlib import suppress


def kill_group(group: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)


def kill_marked(mark: str) -> None:
    """End those that left their group, by the entry in the environment that they inherited. Needs Linux's /proc."""
    killed: set[int] = set()
    while found := _marked(mark.encode()) - killed:
        for process in found:
            with suppress(ProcessLookupError, PermissionError):
                os.kill(process, signal.SIGKILL)
        killed |= found


def _marked(mark: bytes) -> set[int]:
    found = set()
    for name in filter(str.isdigit, os.listdir("/proc") if os.path.isdir("/proc") else ()):
        with suppress(OSError), open(f"/proc/{name}/environ", "rb") as environment:
            if mark in environment.read():
                found.add(int(name))
    return found


def main() -> None:
    groups: set[int] = set()
    for line in sys.stdin:
        (groups.add if line.startswith("+") else groups.discard)(int(line[1:]))
    for group in groups:
        kill_group(group)
    kill_marked(sys.argv[1])


if __name__ == "__main__":
    main()
