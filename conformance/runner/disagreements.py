"""Where implementations treat the same document differently."""

from collections import defaultdict
from pathlib import Path

import msgspec
from msgspec import Struct

from conformance.results.log import Result, Run
from conformance.results.summary import Summary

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


def disagreements(run: Run, summary: Summary) -> list[Disagreement]:
    """One for the evidence of each gap, unless all that were sent it did the same."""
    answers: dict[tuple[str, str, str], dict[str, str]] = defaultdict(dict)
    for result in run.results:
        if result.outcome not in (None, "unsupported"):
            answers[result.draft, result.operation, result.vector][result.implementation] = _conduct(result)
    found: dict[tuple[str, str, str], Disagreement] = {}
    for gap in (gap for implementation in summary.implementations for gap in implementation.gaps):
        key = gap.draft, gap.operation, gap.vectors[0]
        if len(set(answers[key].values())) > 1:
            found.setdefault(key, Disagreement(*key[:2], gap.section, key[2], gap.input, answers[key]))
    return list(found.values())


def _conduct(result: Result) -> str:
    if result.outcome != "ok":
        return {"refused": "refuses it", "crash": "crashes"}.get(result.outcome or "", "hangs")
    if result.operation == "validate":
        return "accepts it"
    return "; ".join(sorted({fault.message for fault in result.faults})) or "keeps it intact"


def write(folder: Path, found: list[Disagreement]) -> None:
    (folder / FILE).parent.mkdir(exist_ok=True)
    (folder / FILE).write_bytes(msgspec.json.format(msgspec.json.encode(Disagreements(FORMAT, VERSION, found))) + b"\n")
