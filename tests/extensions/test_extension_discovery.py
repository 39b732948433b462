"""The quick look for entry points misses none that importlib.metadata would find."""

import os
import shutil

import pytest

from conformance.extensions.discovery import ENTRY_POINTS


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("metadata", ["absent-1.dist-info", "Absent.EGG-INFO"])
def test_an_entry_point_is_found(cli, write, tmp_path, metadata, zipped):
    write(f"site/{metadata}/METADATA", "Metadata-Version: 2.1\nName: absent\nVersion: 1\n")
    write(f"site/{metadata}/entry_points.txt", f"[{ENTRY_POINTS}]\nabsent = no_such_module:DRAFT\n")
    write("a.vcon", '{"extensions": ["absent"]}')
    site = str(tmp_path / "site")
    path = shutil.make_archive(site, "zip", site) if zipped else site
    done = cli("validate", "a.vcon", env=os.environ | {"PYTHONPATH": path})
    assert (done.returncode, "the extension absent cannot be loaded" in done.stderr) == (2, True)
