"""Every command in the docs runs, in the order of its page, and every link leads somewhere."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from conformance.drafts.registry import revision_names
from conformance.extensions.discovery import extension_drafts
from conformance.vectors.sets import with_large_vectors

ROOT = Path(__file__).parents[2]
PAGES = sorted([ROOT / "README.md", ROOT / "vectors/README.md", *ROOT.glob("reports/*.md"), *ROOT.glob("docs/*.md")])
BLOCK = re.compile(r"^```([^\n]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
# A page that installs a real implementation or needs another toolchain.
NEEDS_FIELD = re.compile(
    r"vcon-lib|python-vcon|\bnode\b|\bgo\b|\brust\b|\bnpx?\b|\bpip install|\bpre-commit\b|\bcurl\b"
)


def commands(page):
    return "".join(text for info, text in BLOCK.findall(page.read_text("utf-8")) if info == "sh")


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name, marks=[pytest.mark.field] if NEEDS_FIELD.search(commands(page)) else [])
        for page in PAGES
        if page.parent.name == "docs" and commands(page)
    ],
)
def test_commands_run(page, tmp_path):
    environment = os.environ | {"PATH": os.pathsep.join((str(Path(sys.executable).parent), os.environ["PATH"]))}
    for info, text in BLOCK.findall(page.read_text("utf-8")):
        if name := re.search(r"\bfile=(\S+)", info):
            (tmp_path / name[1]).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name[1]).write_text(text, "utf-8")
        elif info == "sh":
            # Status 1 is a verdict. Anything above it, from any line, is a broken example.
            script = "trap 's=$?; [ $s -le 1 ] || exit $s' ERR\n" + text
            done = subprocess.run(["bash", "-c", script], cwd=tmp_path, env=environment, capture_output=True, text=True)
            assert done.returncode in (0, 1), text + done.stdout[-2000:] + done.stderr
            assert "Traceback" not in done.stderr, text + done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#]+)[^)]*\)", BLOCK.sub("", page.read_text("utf-8")))
    assert [target for target in targets if "://" not in target and not (page.parent / target).exists()] == []


def test_the_readme_counts_the_vectors_rightly():
    names = [*revision_names(), *(draft.name for draft in extension_drafts())]
    counts = {name: len(with_large_vectors(name).vectors) for name in names}
    said = f"{counts['core-04']:,} vectors for core-04, and {sum(counts.values()):,} over all"
    assert said in (ROOT / "README.md").read_text("utf-8")


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []
