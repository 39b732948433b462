import gc
import re
from pathlib import Path

import conformance
from conformance.util.collecting import collecting_seldom


def test_uses_that_overlap_as_in_two_threads_leave_nothing_behind():
    usual, first, second = gc.get_threshold(), collecting_seldom(), collecting_seldom()
    first.__enter__()
    second.__enter__()
    assert gc.get_threshold()[0] > usual[0]
    first.__exit__(None, None, None)
    second.__exit__(None, None, None)
    assert gc.get_threshold() == usual


def test_one_module_tunes_the_collector():
    modules = Path(conformance.__file__).parent.rglob("*.py")
    tuning = [path.name for path in modules if re.search(rb"(?m)^\s*(import|from) gc\b", path.read_bytes())]
    assert tuning == ["collecting.py"]
