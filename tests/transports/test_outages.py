"""An outage or a broken set-up ends the run with status 2. It is never a gap, and never a pass."""

from itertools import count

import pytest

from conformance.transports.discovery import find_target
from conformance.transports.interface import Request
from conformance.util.errors import SetupError
from tests.transports.every_transport import WITH_MCP, connect
from tests.transports.mock_store import ROUTES
from tests.transports.test_worker import HEAD

SOME = ("--operation", "roundtrip", "--vector", "base.*", "--out", "out")
PAGE = (200, b"<html>Sign in</html>")


def test_a_store_that_starts_to_show_a_sign_in_page(store, manifest, cli):
    def hook(seen, _):
        if sum(each.method == "DELETE" for each in store.seen[:-1]) < 3:
            return None
        return PAGE if seen.path == "/login" else (307, b"", {"Location": "/login"})

    store.hook = hook
    done = cli("run", manifest(), *SOME)
    assert done.returncode == 2 and "sign-in page" in done.stderr


@pytest.mark.parametrize("page", [PAGE, (200, {"login": "required"})])
def test_a_validate_route_that_starts_to_accept_everything(store, manifest, cli, page):
    def is_bad(seen):
        return b'"analysis"' in seen.body and b'"vendor"' not in seen.body

    def hook(seen, _):
        if any(map(is_bad, store.seen[:-3])):
            return page
        return (422, b"no vendor") if is_bad(seen) else (200, b"")

    store.hook = hook
    done = cli("run", manifest('operations.validate.path = "/"'), "--vector", "analysis.vendor.*", "--vector", "vcon.*")
    assert done.returncode == 2 and "stopped answering as it did" in done.stderr


@pytest.mark.parametrize("answer", [(502, b""), (400, b"key expired")])
def test_a_store_that_fails_everything_from_mid_run(store, manifest, cli, answer):
    store.hook = lambda seen, _: seen.method == "POST" and len(store.seen) > 16 and answer
    done = cli("run", manifest(ROUTES + "concurrency = 3"), *SOME)
    assert done.returncode == 2 and f"HTTP {answer[0]}" in done.stderr


def test_a_passing_failure_on_any_route_is_repeated(store, manifest, cli):
    numbers, statuses = count(1), {13: 502, 26: 503, 39: 408, 44: 504, 49: 502, 54: None}

    def hook(seen, _):
        if (number := next(numbers)) not in statuses:
            return None
        store.behave(seen)
        return statuses[number] is None or (statuses[number], b"")

    store.hook = hook
    done = cli("run", manifest(), *SOME, "--vector", "party.name.*")
    assert len(store.seen) > max(statuses)
    assert (done.returncode, store.records, "may still hold" in done.stderr) == (0, {}, False)


DYING = """
    import os

    def roundtrip(document):
        with open("calls", "ab") as calls:
            calls.write(b"x")
        if os.path.getsize("calls") > 4:
            raise ValueError("the backend is gone")
        return document
"""


@pytest.mark.parametrize("transport", WITH_MCP)
def test_a_backend_that_dies_on_any_transport(cli, write, transport):
    done = cli("run", connect(write, transport, DYING + "    validate = roundtrip"), *SOME)
    assert done.returncode == 2 and "the backend is gone" in done.stderr


@pytest.mark.parametrize(
    "table",
    [
        'cli.roundtrip.command = ["{python}", "-S", "absent.py"]',
        'cli.roundtrip.command = ["{python}", "-S", "-m", "absent", "{input}"]',
        'import.file = "shim.py"',
    ],
)
def test_a_missing_script_or_module(cli, write, table):
    write("shim.py", "def roundtrip(document):\n    import absent")
    done = cli("run", write("m.toml", HEAD + table), *SOME)
    assert done.returncode == 2 and "could not be run" in done.stderr and "absent" in done.stderr


@pytest.fixture
def scripted(shim):
    """An adapter that refuses on the calls whose numbers meet the condition, quoting the document."""
    source = """
        from itertools import count
        numbers = count(1)
        def validate(document):
            number = next(numbers)
            if {}:
                raise ValueError(f"no good, not at all: {{document}}")
    """
    return lambda condition: find_target(str(shim(source.format(condition)))).adapter(30)


def outcomes(adapter, documents):
    with adapter:
        return [adapter.call(Request("validate", document)).outcome for document in documents]


def test_an_answer_from_a_short_outage_is_asked_again(scripted):
    assert outcomes(scripted("3 <= number <= 5"), [b"{}"] * 6) == ["ok"] * 6


def test_a_flaky_library_keeps_its_faults(scripted):
    assert outcomes(scripted("number % 3 == 0"), [b"{}"] * 30).count("refused") >= 9


def test_a_very_flaky_library_is_no_set_up_fault(scripted):
    assert "refused" in outcomes(scripted("number % 7 > 1"), [b"{}"] * 30)


def test_the_error_does_not_quote_the_control(scripted):
    with pytest.raises(SetupError, match="stopped answering") as error:
        outcomes(scripted("number > 1"), [b"my private call", b"another private call"])
    assert "private" not in str(error.value)


def test_a_module_that_one_document_needs_is_the_librarys_fault(shim):
    adapter = find_target(str(shim("def validate(document):\n    if document == b'gz': import absent"))).adapter(30)
    assert outcomes(adapter, [b"gz"]) == ["crash"]
