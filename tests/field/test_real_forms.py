"""The faults that real libraries have in verifying and decrypting."""

import json
import shutil

import pytest

from conformance.util import bundled

pytestmark = pytest.mark.field


def gaps_by_vector(cli, tmp_path, *arguments):
    cli("run", *arguments, "--operation", "verify", "--operation", "decrypt", "--out", "out")
    (library,) = json.loads((tmp_path / "out/summary.json").read_text())["implementations"]
    assert all(row["inconclusive"] < 10 for row in library["operations"])
    return {vector: gap for gap in library["gaps"] if gap["severity"] != "note" for vector in gap["vectors"]}


def test_python_vcon_tries_one_recipient_and_leaves_out_checks(cli, tmp_path):
    gaps = gaps_by_vector(cli, tmp_path, "python-vcon", "--draft", "0.0.2")

    assert {
        "jwe.recipients.last": ("error", "refusal"),
        "jws.chain.issued-by-leaf": ("warning", "unsafe"),
        "jws.crit.unknown": ("error", "unsafe"),
    }.items() <= {vector: (gap["severity"], gap["harm"]) for vector, gap in gaps.items()}.items()
    assert gaps["jwe.aad.present"] == gaps["jwe.forged.aad-added"]


def test_an_earlier_python_vcon_cannot_decrypt_past_256000_bytes(cli, tmp_path):
    shutil.copytree(bundled.ADAPTERS, tmp_path / "adapters")
    manifest = tmp_path / "adapters/python-vcon/adapter.toml"
    manifest.write_text(manifest.read_text().replace("python-vcon==0.6.0", "python-vcon==0.4.1"))

    gaps = gaps_by_vector(cli, tmp_path, manifest, "--draft", "0.0.1", "--vector", "jwe.plaintext.large")

    assert (gaps["jwe.plaintext.large"]["severity"], gaps["jwe.plaintext.large"]["harm"]) == ("warning", "refusal")
    assert "exceeds 256000 bytes" in gaps["jwe.plaintext.large"]["answer"]


def test_vcon_lib_shows_forged_outer_members_and_is_not_blamed_for_chains(cli, tmp_path):
    gaps = gaps_by_vector(cli, tmp_path, "vcon-lib")

    outer = gaps["form.mixed.signed-altered"]
    assert (outer["code"], outer["severity"], outer["harm"]) == ("form.outer-member", "error", "unsafe")
    assert gaps["jws.payload.large"]["severity"] == "warning"
    assert [vector for vector in gaps if vector.startswith("jws.chain.")] == []
