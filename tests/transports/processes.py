"""Finding the processes that a test has caused, by a variable that they inherit."""

import os
import time
from contextlib import suppress
from pathlib import Path

import pytest

needs_proc = pytest.mark.skipif(not Path("/proc/self/environ").exists(), reason="needs /proc")


def marked_environment(folder):
    return os.environ | {"STARTED_BY_TEST": str(folder)}


def survivors(folder):
    found = []
    for environment in Path("/proc").glob("[0-9]*/environ"):
        with suppress(OSError):
            if f"STARTED_BY_TEST={folder}\0".encode() in environment.read_bytes():
                found.append(int(environment.parent.name))
    return found


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()
