"""A run deletes only what it can prove that it made, checks that it went, and lists the rest."""

import json
import os
from threading import Timer

import pytest

from tests.transports.mock_store import ROUTES

SOME = ("--operation", "roundtrip", "--vector", "base.*", "--out", "out")


@pytest.mark.parametrize("fault", ["typo", "kept"])
def test_a_delete_that_deletes_nothing_stops_the_run(store, manifest, cli, fault):
    routes = ROUTES.replace('delete.path = "/vcons', 'delete.path = "/vcon') if fault == "typo" else ROUTES
    store.hook = lambda seen, _: fault == "kept" and seen.method == "DELETE" and (204, b"")
    done = cli("run", manifest(routes), *SOME, "--timeout", "2")
    [left] = store.records
    assert done.returncode == 2 and "did not delete" in done.stderr and left in done.stderr


def test_a_store_that_works_in_the_background_is_waited_for(store, manifest, cli):
    timers = []

    def later(seen, _):
        if seen.method not in ("POST", "DELETE"):
            return None
        timers.append(timer := Timer(0.05, store.behave, [seen]))
        timer.start()
        return 202, b""

    store.hook = later
    done = cli("run", manifest(ROUTES + "concurrency = 4"), *SOME)
    for timer in timers:
        timer.join()
    assert (done.returncode, store.records) == (0, {})


def test_what_a_store_keeps_despite_a_refusal_is_deleted(store, manifest, cli):
    store.hook = lambda seen, _: b'"attachments"' in seen.body and store.behave(seen) and (422, b"no")
    done = cli("run", manifest(), *SOME)
    assert (done.returncode, store.records) == (1, {})


def test_what_a_store_keeps_under_a_name_of_its_own_is_listed(store, manifest, cli):
    def rename(seen, _):
        if b'"attachments"' not in seen.body:
            return None
        store.records[os.urandom(4).hex()] = seen.body
        return 201, b""

    store.hook = rename
    done = cli("run", manifest(), "--operation", "validate", "--vector", "base.attachment", "--out", "out")
    assert store.records and f"may still hold {len(store.records)} record" in done.stderr


@pytest.mark.parametrize("keeps_uuid", [True, False])
def test_an_existing_record_that_the_store_answers_with_is_not_deleted(store, manifest, cli, write, keeps_uuid):
    call = {"vcon": "0.4.0", "uuid": "019f15a6-a752-826f-b9a2-279e0d16bc46", "created_at": "2026-01-01T00:00:00Z"}
    call |= {"subject": "call 17", "parties": [{"name": "Ann"}]}
    store.records["17"] = existing = write("own/call.vcon", json.dumps(call)).read_bytes()

    def assign(seen, _):
        if seen.method != "POST":
            return None
        name = "17" if b"call 17" in seen.body else os.urandom(4).hex()
        own = f"{os.urandom(4).hex()}-a752-826f-b9a2-279e0d16bc46"
        store.records.setdefault(
            name, seen.body if keeps_uuid else json.dumps(json.loads(seen.body) | {"uuid": own}).encode()
        )
        return 201, b"", {"Location": f"/vcons/{name}"}

    store.hook = assign
    done = cli(
        "run", manifest(ROUTES + 'store.uuid = "location"'), "--vectors", "own", "--vector", "*call*", "--out", "out"
    )
    assert any(b"call 17" in seen.body for seen in store.seen)
    assert store.records == {"17": existing} and "17: not deleted" in done.stderr
