"""The vectors state their own expected results, whatever the package's description of a draft says."""

import subprocess
import sys
from pathlib import Path

# Runs in a process of its own, since the sources make their cases when they are imported.
BUILD_WITH_FALSE_RULES = """
from msgspec.structs import force_setattr

from conformance.extensions.discovery import get_draft
from conformance.drafts.model import Presence
from conformance.util.bundled import VECTORS
from vectors.source.build import build
from vectors.source.folders import PACKAGES

drafts = [get_draft(name) for name in PACKAGES]
for rule in {id(rule): rule for draft in drafts for rule in draft.rules.values()}.values():
    force_setattr(rule, "severity", "warning" if rule.severity == "error" else "error")
    force_setattr(rule, "contested", not rule.contested)
    force_setattr(rule, "withholds_verdict", not rule.withholds_verdict)
for owner in (owner for draft in drafts for owner in draft.objects.values()):
    for parameter in owner.parameters.values():
        force_setattr(parameter, "presence", Presence.FORBIDDEN)
for name in PACKAGES:
    print(name, build(name)["manifest.json"] == (VECTORS / name / "manifest.json").read_bytes())
"""


def test_falsifying_every_rule_changes_no_manifest():
    root = Path(__file__).parents[2]
    output = subprocess.check_output([sys.executable, "-c", BUILD_WITH_FALSE_RULES], cwd=root, text=True)
    same = dict(line.split() for line in output.splitlines())
    assert same["core-05"] == "True"
    assert set(same.values()) == {"True"}, same
