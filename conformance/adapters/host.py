"""Runs a Python shim as a worker: `python host.py SHIM [DISTRIBUTION]`.

This runs in the implementation's environment, so it uses only the standard library of Python 3.8 and later.
"""

from __future__ import annotations

import base64
import importlib.util
import inspect
import json
import os
import platform
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any, BinaryIO

# An API can lack the means for one scenario or one kind of change and still offer the rest.
_PARTLY_OFFERED = ("build", "amend", "redact", "migrate")


def take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Keep the protocol to ourselves: what a library prints goes to standard error, and it reads nothing."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return requests, replies


def load(path: Path) -> ModuleType:
    sys.path[0] = str(path.parent)
    specification = importlib.util.spec_from_file_location("vcon_conformance_shim", path)
    if specification is None or specification.loader is None:
        sys.exit(f"{path} is not a Python file")
    shim = sys.modules[specification.name] = importlib.util.module_from_spec(specification)
    try:
        specification.loader.exec_module(shim)
    except Exception as error:
        sys.exit(f"loading {path.name} failed: {describe(error)}")
    return shim


def describe(error: BaseException) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = "" if frame.filename.startswith("<") else f" ({Path(frame.filename).name}, line {frame.lineno})"
    return f"{type(error).__name__}: {error}{place}"


def identify(shim: ModuleType, distribution: str) -> dict[str, Any]:
    version = getattr(shim, "VERSION", "")
    if distribution:
        from importlib import metadata

        try:
            version = metadata.version(distribution)
        except metadata.PackageNotFoundError:
            sys.exit(f"the distribution {distribution} is not installed for {sys.executable}")
    return {
        "protocol": 1,
        "operations": [name for name, member in vars(shim).items() if callable(member)],
        "version": str(version),
        "runtime": f"{platform.python_implementation()} {platform.python_version()}",
    }


def answer(shim: ModuleType, call: dict[str, Any]) -> dict[str, Any]:
    operation = call["operation"]
    function = getattr(shim, operation)
    # A shim names only the arguments that its library has a use for.
    arguments = call["arguments"] and {
        name: call["arguments"][name]
        for name in list(inspect.signature(function).parameters)[1:]
        if name in call["arguments"]
    }
    try:
        result = function(base64.b64decode(call["document"]), **arguments)
    except ValueError as error:
        return {"outcome": "refused", "message": str(error)}
    except (Exception, SystemExit) as error:
        if error.__traceback__ and not error.__traceback__.tb_next and isinstance(error, TypeError):
            return {"outcome": "adapter-error", "message": str(error)}
        if operation in _PARTLY_OFFERED and isinstance(error, NotImplementedError):
            return {"outcome": "unsupported", "message": str(error)}
        return {"outcome": "crash", "message": describe(error)}
    if operation == "validate":
        if result is False or isinstance(result, tuple):
            return {"outcome": "adapter-error", "message": "validate returned a verdict; raise ValueError to refuse"}
        return {"outcome": "ok"}
    if isinstance(result, str):
        result = result.encode(errors="surrogatepass")
    if not isinstance(result, bytes):
        return {"outcome": "adapter-error", "message": f"{operation} returned {type(result).__name__}, not bytes"}
    return {"outcome": "ok", "document": base64.b64encode(result).decode()}


def main() -> None:
    requests, replies = take_pipes()
    shim = load(Path(sys.argv[1]))
    for line in requests:
        call = json.loads(line)
        if call["operation"] == "start":
            reply = identify(shim, sys.argv[2])
        else:
            reply = {"id": call["id"], **answer(shim, call)}
        replies.write(json.dumps(reply, ensure_ascii=False).encode(errors="replace") + b"\n")
        replies.flush()


if __name__ == "__main__":
    main()
