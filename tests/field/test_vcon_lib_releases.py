"""`compare` shows between four releases of vcon-lib the fixes that its changelog lists, and nothing else."""

import json

import pytest

from conformance.transports.discovery import find_target
from conformance.transports.environments import interpreter_for

pytestmark = pytest.mark.field

OPERATIONS = [part for name in ("read", "build", "append", "hash", "fetch") for part in ("--operation", name)]


def fixes_between(cli, older, newer):
    """The fixes, each as its rules or else its operation, with their vectors. Going back has to be a regression."""
    for folder, adapter in (("older", older), ("newer", newer)):
        assert cli("run", *adapter, *OPERATIONS, "--out", folder).returncode == 1
    assert cli("compare", "newer", "older").returncode == 1
    (changes,) = json.loads(cli("compare", "older", "newer", "--format", "json").stdout)["implementations"]
    assert changes["regressions"] == []
    fixes = {}
    for fix in changes["fixes"]:
        for name in fix["gap"]["rules"] or [fix["gap"]["operation"]]:
            fixes.setdefault(name, set()).update(fix["vectors"])
    return fixes


def test_0_9_3_gives_the_attachment_of_tags_a_party_and_a_dialog(cli):
    fixes = fixes_between(cli, ["vcon-lib-0.9.2"], ["vcon-lib-0.9.3"])

    assert fixes.keys() == {"attachment.party.required", "attachment.dialog.required"}
    assert all(".tag" in vector for vectors in fixes.values() for vector in vectors)


def test_0_9_6_writes_and_checks_hashes_as_sha_512_tokens(cli):
    fixes = fixes_between(cli, ["vcon-lib-0.9.3"], ["vcon-lib-0.9.6"])

    assert {name.partition(".")[0] for name in fixes} == {"hash", "read", "fetch"}
    assert "fetch.binary" in fixes["fetch"] and "read.hash.recording.same" in fixes["read"]
    ways = {vector.partition("~")[2] for vectors in fixes.values() for vector in vectors}
    assert ways >= {"add_external_data", "add_inline_data", "to_inline_data", "calculate_content_hash"}


def test_0_10_0_gives_attachments_their_defaults_and_drops_the_padding(cli):
    # The two claim different revisions, so the older one is run under the claims of the newer.
    older = find_target("vcon-lib-0.9.6")
    fixes = fixes_between(cli, ["vcon-lib", "--python", interpreter_for(older.manifest, older.folder)], ["vcon-lib"])

    defaults = {f"attachment.{name}.required" for name in ("start", "party", "dialog", "mediatype")}
    assert fixes.keys() == defaults | {"content.body.base64url"}
    assert all(vector.endswith("~to_inline_data") for vector in fixes["content.body.base64url"])
