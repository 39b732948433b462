"""A shim around the real one, which runs it on the scratch copy of the library. It is loaded in the library's Python.

While the folder has the file `trace`, each call adds to it the lines of the library that it ran. When the file `turn`
changes, the library and the shim are imported afresh, so that a mutant does not cost a new process.
"""

import functools
import inspect
import json
import runpy
import sys
from collections.abc import Callable
from pathlib import Path
from types import FrameType
from typing import Any

_FOLDER = Path(__file__).parent
_SETTINGS = json.loads((_FOLDER / "settings.json").read_text())
_LIBRARY = f"{_FOLDER / _SETTINGS['package']}/"
_reached: set[str] = set()

sys.dont_write_bytecode = True
sys.path.append(str(Path(_SETTINGS["shim"]).parent))


@functools.lru_cache(maxsize=1)
def _shim(_turn: str) -> dict[str, Any]:
    for name in [name for name in sys.modules if name.partition(".")[0] == _SETTINGS["package"]]:
        del sys.modules[name]
    return runpy.run_path(_SETTINGS["shim"])


def _trace(frame: FrameType, _event: str, _argument: object) -> Any:
    # The bodies of modules and classes are passed over, as they run the first line of every function.
    if not frame.f_code.co_filename.startswith(_LIBRARY) or not frame.f_code.co_flags & inspect.CO_OPTIMIZED:
        return None
    _reached.add(f"{frame.f_code.co_filename.removeprefix(_LIBRARY)}:{frame.f_lineno}\n")
    return _trace


def _forwarded(name: str, function: Callable[..., object]) -> Callable[..., object]:
    @functools.wraps(function)
    def call(*arguments: object, **named: object) -> object:
        current = _shim((_FOLDER / "turn").read_text())[name]
        if not (_FOLDER / "trace").exists():
            return current(*arguments, **named)
        _reached.intersection_update(_AT_IMPORT)
        sys.settrace(_trace)
        try:
            return current(*arguments, **named)
        finally:
            sys.settrace(None)
            with (_FOLDER / "trace").open("a") as trace:
                trace.writelines(_reached)

    return call


sys.settrace(_trace)
_MEMBERS = _shim((_FOLDER / "turn").read_text())
sys.settrace(None)
# What runs at import bears on every call.
_AT_IMPORT = frozenset(_reached)
for _name, _member in _MEMBERS.items():
    if inspect.isfunction(_member) and not _name.startswith("_"):
        globals()[_name] = _forwarded(_name, _member)
