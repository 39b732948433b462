"""What an extension tells the generator and the migration, and the revision that it is laid over."""

import json

import pytest

EXTENSION = """
from conformance.extensions import *

@relation("seat.party", has="seat")
def seat_has_a_row(doc, at, value, owner):
    if value["seat"] != "3A":
        doc.report("seat.party.seat.row", f"{at}/seat", "write a row and a letter")

DRAFT = define_extension(
    "seat-00", prefix="seat", token="seat", section="1", url="", outline={"1": "seat"}, base="%s",
    sites=[Site("parties", "seat.party", settle=%s)],
    objects=[ObjectType("seat.party", "1", named(Parameter("seat", "1", Text(), REQUIRED)))],
    rules=[Rule("seat.party.seat.row", "1", "error", "The seat must have a row.")],
)
"""
GENERATE = ("generate", "--extension", "seat", "--draft", "seat-00", "--count", 3, "--out", "set")


@pytest.mark.parametrize(("base", "syntax"), [("core-04", "0.4.0"), ("core-05", "0.5.0")])
def test_an_extension_settles_its_generated_data_on_its_own_base(cli, write, tmp_path, base, syntax):
    write("seat/extension.py", EXTENSION % (base, 'lambda maker, party: party.update(seat="3A")'))
    assert cli(*GENERATE).returncode == 0
    text = next((tmp_path / "set").glob("*.vcon")).read_text()
    assert json.loads(text)["vcon"] == syntax
    assert cli("validate", "--extension", "seat", "set").returncode == 0
    spoilt = cli("validate", "--extension", "seat", "-", stdin=text.replace("3A", "A").encode())
    assert (spoilt.returncode, "seat.party.seat.row" in spoilt.stdout) == (1, True)


def test_data_that_cannot_be_generated_is_an_error_that_names_the_rule(cli, write, tmp_path):
    write("seat/extension.py", EXTENSION % ("core-04", "None"))
    done = cli(*GENERATE)
    assert (done.returncode, "seat.party.seat.row" in done.stderr, (tmp_path / "set").exists()) == (2, True, False)


@pytest.mark.parametrize(("old", "new"), [(["a"], 7), (["a", 5], ["b"]), ("a", ["b"])])
def test_migration_keeps_a_must_support_that_it_cannot_merge(cli, write, tmp_path, old, new):
    write("a.vcon", json.dumps({"vcon": "0.3.0", "must_support": old, "critical": new}))
    cli("migrate", "a.vcon", "--out", "new")
    migrated = json.loads((tmp_path / "new/a.vcon").read_text())
    assert (migrated["must_support"], migrated["critical"]) == (old, new)
