"""A draft's BCP 14 sentences, and fingerprints by which to know them again."""

import re
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import msgspec

from conformance.drafts.registry import revision_names
from conformance.editors.reading.manuscript import Manuscript
from conformance.util import stored
from conformance.util.files import write_whole

FORMAT, VERSION = "vcon-conformance-fingerprints", 1
_SHIPPED = Path(__file__).parent / "fingerprints"

_KEYWORD = re.compile(r"\b(?:(?:MUST|SHALL|SHOULD)(?: NOT)?|(?:NOT )?RECOMMENDED|REQUIRED|MAY|OPTIONAL)\b")
_END = re.compile(r"""(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\betc\.)(?<!\bvs\.)(?:(?<=[.!?])|(?<=[.!?]["”])) """)
# A fingerprint leaves out references within the draft. Only plain text spells them out, and they often move.
_INNER_REFERENCE = re.compile(
    r"\b(?:Section \d++(?:\.\d+)*+|Appendix [A-Z]\b(?:\.\d+)*+|(?:Figure|Table) \d++)(?! of \[| \[)"
)
_BOILERPLATE = "are to be interpreted as described in"
_SKETCH_BITS, _SHINGLE = 64, 4


class Fingerprint(msgspec.Struct, frozen=True):
    section: str
    keywords: tuple[str, ...]
    # 64 bits of a hash of the whole sentence, and a 64-bit SimHash, which changes little when the wording does.
    digest: str
    sketch: str
    # Ids in the catalogue of requirements.
    requirements: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not re.fullmatch("[0-9a-f]{16}", self.sketch):
            raise ValueError("a sketch is 16 hexadecimal digits")

    def distance(self, other: "Fingerprint") -> int:
        return (int(self.sketch, 16) ^ int(other.sketch, 16)).bit_count()


class Fingerprints(msgspec.Struct, frozen=True):
    format: str
    version: int
    draft: str
    sentences: tuple[Fingerprint, ...]


class Sentence(NamedTuple):
    text: str
    fingerprint: Fingerprint


def find_sentences(manuscript: Manuscript) -> list[Sentence]:
    return [
        Sentence(text, _fingerprint(section, text))
        for section, paragraph in manuscript.paragraphs
        for text in _END.split(paragraph)
        if _KEYWORD.search(text) and _BOILERPLATE not in text
    ]


def _fingerprint(section: str, text: str) -> Fingerprint:
    words = _INNER_REFERENCE.sub("", text)
    digest = sha256(_letters(words).encode()).hexdigest()[:16]
    return Fingerprint(section, tuple(_KEYWORD.findall(text)), digest, _sketch(_letters(_KEYWORD.sub("", words))))


def _letters(text: str) -> str:
    """Keep only letters and digits, because the three formats differ in spacing, quotation marks and emphasis."""
    return re.sub(r"[\W_]+", "", text)


def _sketch(letters: str) -> str:
    shingles = {letters[at : at + _SHINGLE].lower() for at in range(len(letters) - _SHINGLE + 1)}
    hashes = [f"{int.from_bytes(sha256(each.encode()).digest()[:8]):0{_SKETCH_BITS}b}" for each in shingles]
    majority = "".join("01"[2 * column.count("1") > len(hashes)] for column in zip(*hashes, strict=True))
    return f"{int(majority or '0', 2):016x}"


def load_fingerprints(path: Path) -> Fingerprints:
    return stored.load(path, Fingerprints, FORMAT, VERSION)


def shipped_fingerprints() -> dict[str, Fingerprints]:
    """By revision, newest first."""
    return {name: load_fingerprints(path) for name in revision_names() if (path := _SHIPPED / f"{name}.json").exists()}


def save_fingerprints(path: Path, draft: str, sentences: Iterable[Fingerprint]) -> None:
    """Write one sentence a line, so that a link can be edited by hand and reviewed as a diff."""
    head = msgspec.json.encode(Fingerprints(FORMAT, VERSION, draft, ())).removesuffix(b"]}")
    write_whole(path, head + b"\n" + b",\n".join(map(msgspec.json.encode, sentences)) + b"\n]}\n")
