"""Where implementations treat the same document differently."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from conformance.operations import OPERATIONS
from conformance.results.log import Result
from conformance.results.view import View
from conformance.util import files, stored

FORMAT = "vcon-conformance-disagreements"
VERSION = 1
FILE = Path("gaps", "disagreements.json")


class Disagreement(Struct, frozen=True):
    draft: str
    operation: str
    section: str
    vector: str
    # Within the output folder.
    input: str
    # What each implementation did with it.
    answers: dict[str, str]


class Disagreements(Struct, frozen=True):
    format: str
    version: int
    disagreements: list[Disagreement]


def disagreements(views: Sequence[View]) -> list[Disagreement]:
    """One for the evidence of each gap, unless all that were sent it did the same."""
    answers: dict[tuple[str, str, str], dict[str, str]] = defaultdict(dict)
    for result in (result for view in views for result in view.logged):
        if result.outcome not in (None, "unsupported"):
            answers[result.draft, result.operation, result.vector][result.implementation] = _conduct(result)
    found: dict[tuple[str, str, str], Disagreement] = {}
    for gap in (gap for view in views for gap in view.gaps):
        key = gap.draft, gap.operation, gap.vectors[0]
        if len(set(answers[key].values())) > 1:
            found.setdefault(key, Disagreement(*key[:2], gap.section, key[2], gap.input, answers[key]))
    return list(found.values())


def _conduct(result: Result) -> str:
    if result.outcome != "ok":
        return {"refused": "refuses it", "crash": "crashes"}.get(result.outcome or "", "hangs")
    if OPERATIONS[result.operation].gives == "verdict":
        return "accepts it"
    return "; ".join(sorted({fault.message for fault in result.faults})) or "keeps it intact"


def write(folder: Path, found: list[Disagreement]) -> None:
    files.write_whole(folder / FILE, stored.encode(Disagreements(FORMAT, VERSION, found)))
