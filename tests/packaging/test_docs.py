"""Every command in the manual runs and prints what its page shows, every link leads somewhere, and counts are right."""

import json
import re
import shutil

import pytest

from conformance.drafts.registry import revision_names
from conformance.extensions.discovery import extension_drafts
from conformance.transports.manifest import load_manifest
from conformance.vectors.sets import with_large_vectors
from tests.packaging.manual import MANUAL, ROOT, assert_printed, blocks_of, prose_of, run_line, save

PAGES = [*MANUAL, ROOT / "CHANGELOG.md", ROOT / "vectors/README.md", ROOT / "reports/README.md"]
README = (ROOT / "README.md").read_text("utf-8")
PROGRAM = re.compile(r"^\s*(- run: )?(\w+=\S+ )*(vcon-conformance|python3?|pytest|pip|\.ci/run) ", re.MULTILINE)


def each_of(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


def runs_anywhere(block):
    return block.language == "sh" and "clone" not in block.words


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@each_of([page for page in MANUAL if any(map(runs_anywhere, blocks_of(page)))])
def test_commands_run(page, tmp_path):
    shutil.copytree(ROOT / "docs/examples/survey", tmp_path / "docs/examples/survey")
    for block in blocks_of(page):
        if "file" in block.words:
            save(block, tmp_path)
        elif runs_anywhere(block):
            outputs = [run_line(line, status, tmp_path) for line, status in block.commands()]
        elif "output" in block.words:
            assert_printed(block, outputs[-1])


@each_of(PAGES)
def test_no_command_is_in_a_block_that_no_test_runs(page):
    unrun = (block for block in blocks_of(page) if block.language != "sh" or page not in MANUAL)
    assert [block.text for block in unrun if "output" not in block.words and PROGRAM.search(block.text)] == []


@each_of(MANUAL)
def test_the_prose_names_each_file_to_save(page):
    # A rendered page does not show the words after a fence.
    files = {block.words["file"] for block in blocks_of(page) if "file" in block.words}
    assert {file for file in files if f"`{file}`" not in prose_of(page)} == set()


def test_the_manifests_of_servers_load(write, monkeypatch):
    for name in ("STORE_URL", "STORE_KEY", "TEST_DATABASE_URL"):
        monkeypatch.setenv(name, "http://127.0.0.1")
    blocks = [block for page in MANUAL for block in blocks_of(page) if "manifest" in block.words]
    names = [load_manifest(write("adapter.toml", block.text)).name for block in blocks]
    assert names == ["my-store", "my-mcp-store"]


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def leads_somewhere(path, anchor):
    return path.exists() and (not anchor or anchor in anchors_of(path))


@each_of(PAGES)
def test_links_lead_somewhere(page):
    links = (link for link in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", prose_of(page)) if "://" not in link[0])
    assert [link for link in links if not leads_somewhere(page.parent / (link[0] or page.name), link[1])] == []


def test_the_code_cites_only_pages_that_exist():
    folders = ("conformance", "adapters", "benchmarks", "vectors/source")
    endings = {".py", ".toml", ".go", ".rs", ".cjs", ".java"}
    files = [file for folder in folders for file in (ROOT / folder).rglob("*") if file.suffix in endings]
    cited = {each for file in files for each in re.findall(r"\b(docs/[\w/-]+\.md)#?([\w-]*)", file.read_text("utf-8"))}
    assert cited and [each for each in cited if not leads_somewhere(ROOT / each[0], each[1])] == []


def test_the_readme_counts_the_vectors_rightly():
    names = [*revision_names(), *(draft.name for draft in extension_drafts())]
    counts = {name: len(with_large_vectors(name).vectors) for name in names}
    said = f"{counts['core-04']:,} test documents, called *vectors*, for core-04, and {sum(counts.values()):,} over all"
    assert said in " ".join(README.split())


def test_the_manual_counts_the_survey_rightly():
    files = json.loads((ROOT / "vectors/source/field/counts.json").read_text("utf-8"))["files"]
    page = " ".join(prose_of(ROOT / "docs/strength.md").split())
    assert f"{sum(files.values()):,} distinct vCons in {len(files)} repositories" in page
    assert [name for name in files if name not in page] == []


def test_the_readme_lists_every_page():
    assert [page for page in ROOT.glob("docs/**/*.md") if f"({page.relative_to(ROOT).as_posix()})" not in README] == []
