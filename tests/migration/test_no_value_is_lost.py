"""`migrate` neither overwrites nor drops what it does not understand."""

import json

import pytest

from tests.legacy_documents import DIGEST, at, call, dumped, text, vcon

OLD = vcon("0.0.1", dialog=[text()])
ROW = {"uuid": OLD["uuid"], "created_at": OLD["created_at"], "subject": "Billing"}
TRANSFER = {"type": "transfer", "start": at(4), "transferor": 0, "transferee": 1}


@pytest.mark.parametrize(
    ("wrapper", "place"),
    [
        (ROW | {"vcon": OLD}, "/vcon"),
        (ROW | {"vcon": json.dumps(OLD)}, "/vcon"),
        (ROW | {"parties": OLD["parties"], "vcon_json": OLD}, "/vcon_json"),
        ({"vcons": [OLD]}, "/vcons/0"),
        ({"data": OLD}, "/data"),
        ({"created_at": at(1), "data": {"items": [{"payload": "e30", "signatures": []}]}}, "/data/items/0"),
    ],
)
def test_a_wrapper_is_refused_and_named(cli, write, tmp_path, wrapper, place):
    done = cli("migrate", write("row.json", dumped(wrapper)), "--out", "new")
    assert done.returncode == 2
    assert f'a wrapper with a vCon at "{place}"' in done.stderr
    assert not (tmp_path / "new/row.json").exists()


@pytest.mark.parametrize(
    ("document", "to", "reason"),
    [
        (ROW | {"email": "kim@example.com"}, "core-04", "not a vCon"),
        ({"name": "demo", "sessions": [{"id": 1}]}, "core-05", "not a vCon"),
        (OLD | {"vcon": "see the archive"}, "core-04", "other than a version number"),
        (OLD | {"vcon": {"id": 7}}, "core-04", "other than a version number"),
        (OLD | {"sessions": {"web": "a17"}}, "core-05", "/sessions is not an array"),
        (vcon(parties="Kim", dialog=[{"type": "transfer", "start": at(4)}]), "core-05", "/parties is not an array"),
        (vcon(dialog=[call(originator="Kim")]), "core-05", "/dialog/0/originator is not an index"),
        (vcon(dialog=[call(party_history=["Kim joined"])]), "core-05", "/dialog/0/party_history"),
        (vcon(dialog=[TRANSFER | {"time": "noon"}]), "core-05", "/dialog/0/time would get another meaning"),
    ],
)
def test_what_would_lose_a_value_is_refused(cli, write, document, to, reason):
    done = cli("migrate", write("old.json", dumped(document)), "--to", to)
    assert (done.returncode, done.stdout) == (2, "")
    assert reason in done.stderr


def test_old_and_new_names_that_disagree_are_both_kept(cli, write):
    hashes = {"alg": "SHA-512", "signature": DIGEST, "content_hash": f"sha512-B{DIGEST[1:]}"}
    document = vcon(dialog=[text(mimetype="text/html"), call(url="https://media.invalid/a", **hashes)])
    done = cli("migrate", write("old.json", dumped(document)))
    assert json.loads(done.stdout) == document
    assert done.stderr.count("both are kept") == 2


def test_the_unknown_parameters_of_a_transfer_go_to_its_event(cli, write):
    document = vcon(dialog=[TRANSFER | {"ticket": 17}], events=None, other={"vcon": "0.4.0", "uuid": "another"})
    result = json.loads(cli("migrate", write("old.json", dumped(document)), "--to", "core-05").stdout)
    assert (result["dialog"], result["events"][0]["ticket"], result["other"]) == ([{}], 17, document["other"])
