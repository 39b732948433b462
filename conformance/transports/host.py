"""Runs a Python shim as a worker: `python host.py SHIM DISTRIBUTION VERDICTS PARTLY_OFFERED KNOWN_BY`.

The last three list, with commas, the operations that give a bare verdict, those that can be partly offered, and
`OPERATION=ARGUMENT` for those whose function has to take a certain argument.
A document travels as it is, after a line that gives its `size`. All else is as in the worker protocol.
`python host.py DISTRIBUTION` only prints the installed version and the runtime.
This runs in the implementation's environment, so it uses only the standard library of Python 3.8 and later.
"""

from __future__ import annotations

import importlib.util
import inspect
import json
import os
import platform
import sys
import traceback
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any, BinaryIO

_HERE = Path(__file__).resolve().parent


def take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Keep the protocol to ourselves: what a library prints goes to standard error, and it reads nothing."""
    requests, replies = os.fdopen(os.dup(0), "rb", 1 << 16), os.fdopen(os.dup(1), "wb", 1 << 16)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return requests, replies


def load(path: Path) -> ModuleType:
    sys.path.insert(0, str(path.parent))
    specification = importlib.util.spec_from_file_location("vcon_conformance_shim", path)
    if specification is None or specification.loader is None:
        sys.exit(f"{path} is not a Python file")
    shim = sys.modules[specification.name] = importlib.util.module_from_spec(specification)
    try:
        specification.loader.exec_module(shim)
    except Exception as error:
        where = f", in {sys.executable}" if isinstance(error, ImportError) else ""
        sys.exit(f"loading {path.name} failed: {describe(error, with_path=True)}{where}")
    return shim


def describe(error: BaseException, with_path: bool = False) -> str:
    """The error with its place. An answer has only the file's name, so that it is the same on every machine."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    file, line, text = frame.filename, frame.lineno, str(error)
    if with_path and isinstance(error, SyntaxError) and error.filename:
        file, line, text = error.filename, error.lineno, error.msg
    place = "" if file.startswith("<") else f" ({file if with_path else Path(file).name}, line {line})"
    return f"{type(error).__name__}: {text}{place}"


def offers(shim: ModuleType, name: str, argument: str | None) -> bool:
    """Whether the member is an operation, and not a helper that happens to be called `read` or the like."""
    member = getattr(shim, name)
    if argument is None or not callable(member):
        return callable(member)
    is_own = getattr(member, "__module__", None) == shim.__name__
    parameters = further_parameters(shim, name)
    return any(each.name == argument or (is_own and each.kind is each.VAR_KEYWORD) for each in parameters)


def installed(distribution: str) -> tuple[str, str]:
    """The distribution's version, if one is named, and the runtime."""
    runtime = f"{platform.python_implementation()} {platform.python_version()}"
    if not distribution:
        return "", runtime
    from importlib import metadata

    try:
        found = metadata.distribution(distribution)
    except metadata.PackageNotFoundError:
        sys.exit(f"the distribution {distribution} is not installed for {sys.executable}")
    # Say when it was installed from a folder or a repository, which has a release's version without being that release.
    origin = json.loads(found.read_text("direct_url.json") or "{}")
    return found.version, runtime + (", from a checkout" if "dir_info" in origin or "vcs_info" in origin else "")


def identify(
    shim: ModuleType, versions: tuple[str, str], start: dict[str, Any], known_by: dict[str, str]
) -> dict[str, Any]:
    if hasattr(shim, "configure"):
        folders = {"extension_folders": start.get("extension_folders", [])}
        try:
            shim.configure(start["options"], **wanted_by(further_parameters(shim, "configure"), folders))
        except Exception as error:
            sys.exit(f"configure failed: {describe(error)}")
    version, runtime = versions
    return {
        "protocol": 1,
        "operations": [name for name in vars(shim) if offers(shim, name, known_by.get(name))],
        "version": version or str(getattr(shim, "VERSION", "")),
        "runtime": runtime,
    }


@lru_cache(maxsize=None)  # noqa: UP033
def further_parameters(shim: ModuleType, operation: str) -> list[inspect.Parameter]:
    try:
        return list(inspect.signature(getattr(shim, operation)).parameters.values())[1:]
    except ValueError:
        # Some built-in functions have no signature.
        return []


def wanted_by(parameters: list[inspect.Parameter], arguments: dict[str, Any]) -> dict[str, Any]:
    """The arguments that the shim's function names. It leaves out those that its library has no use for."""
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
        return arguments
    return {parameter.name: arguments[parameter.name] for parameter in parameters if parameter.name in arguments}


def answer(shim: ModuleType, call: dict[str, Any], verdicts: list[str], partly_offered: list[str]) -> dict[str, Any]:
    operation = call["operation"]
    function = getattr(shim, operation)
    arguments = call["arguments"] and wanted_by(further_parameters(shim, operation), call["arguments"])
    if call["arguments"].get("time", "now") != "now" and "time" not in arguments:
        return {
            "outcome": "unsupported",
            "message": f"{operation} takes no time, so only the present is asked about",
        }
    try:
        result = function(call["document"], **arguments)
        if inspect.iscoroutine(result):
            import asyncio

            result = asyncio.run(result)
    except ValueError as error:
        return {"outcome": "refused", "message": str(error)}
    except (Exception, SystemExit) as error:
        if error.__traceback__ and not error.__traceback__.tb_next and isinstance(error, TypeError):
            return {"outcome": "adapter-error", "message": str(error)}
        if operation in partly_offered and isinstance(error, NotImplementedError):
            return {"outcome": "unsupported", "message": str(error)}
        is_own = traceback.extract_tb(error.__traceback__)[-1].filename == shim.__file__
        return {"outcome": "crash", "message": describe(error), "reason": "in-shim" if is_own else ""}
    if operation in verdicts:
        if result is False or isinstance(result, tuple):
            message = f"{operation} returned a verdict; raise ValueError to refuse"
            return {"outcome": "adapter-error", "message": message}
        return {"outcome": "ok"}
    if isinstance(result, str):
        result = result.encode(errors="surrogatepass")
    if not isinstance(result, (bytes, bytearray)):
        return {"outcome": "adapter-error", "message": f"{operation} returned {type(result).__name__}, not bytes"}
    return {"outcome": "ok", "document": result}


def main() -> None:
    # Take this file's folder off the path, so that its modules hide neither the library's nor Python's own.
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != _HERE]
    if len(sys.argv) == 2:
        print(*installed(sys.argv[1]))
        return
    requests, replies = take_pipes()
    versions = installed(sys.argv[2])
    shim = load(Path(sys.argv[1]))
    verdicts, partly_offered, pairs = (names.split(",") for names in sys.argv[3:])
    known_by = dict(pair.split("=") for pair in pairs)
    encode = json.JSONEncoder(ensure_ascii=False).encode
    for line in requests:
        call = json.loads(line.decode())
        if call["operation"] == "start":
            reply = identify(shim, versions, call, known_by)
        else:
            call["document"] = requests.read(call["size"])
            reply = {"id": call["id"], **answer(shim, call, verdicts, partly_offered)}
        if "document" in reply:
            reply["size"] = len(reply["document"])
        document = reply.pop("document", b"")
        replies.write(encode(reply).encode(errors="replace") + b"\n")
        replies.write(document)
        replies.flush()


if __name__ == "__main__":
    main()
