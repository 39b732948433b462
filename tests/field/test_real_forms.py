"""The faults that real libraries have in verifying and decrypting."""

import json

import pytest

pytestmark = pytest.mark.field


def gaps_by_vector(cli, tmp_path, *arguments):
    cli("run", *arguments, "--operation", "verify", "--operation", "decrypt", "--out", "out")
    (library,) = json.loads((tmp_path / "out/summary.json").read_text())["implementations"]
    assert all(row["inconclusive"] < 10 for row in library["operations"])
    return {vector: gap for gap in library["gaps"] if gap["severity"] != "note" for vector in gap["vectors"]}


def test_python_vcon_has_a_size_limit_tries_one_recipient_and_leaves_out_checks(cli, tmp_path):
    gaps = gaps_by_vector(cli, tmp_path, "python-vcon", "--draft", "0.0.2")

    assert {
        "jwe.plaintext.large": ("warning", "refusal"),
        "jwe.recipients.last": ("error", "refusal"),
        "jws.chain.issued-by-leaf": ("warning", "unsafe"),
        "jws.crit.unknown": ("error", "unsafe"),
    }.items() <= {vector: (gap["severity"], gap["harm"]) for vector, gap in gaps.items()}.items()
    assert gaps["jwe.aad.present"] == gaps["jwe.forged.aad-added"]


def test_vcon_lib_shows_forged_outer_members_and_is_not_blamed_for_chains(cli, tmp_path):
    gaps = gaps_by_vector(cli, tmp_path, "vcon-lib")

    outer = gaps["form.mixed.signed-altered"]
    assert (outer["code"], outer["severity"], outer["harm"]) == ("form.outer-member", "error", "unsafe")
    assert [vector for vector in gaps if vector.startswith("jws.chain.")] == []
