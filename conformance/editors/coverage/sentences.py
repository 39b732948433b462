"""A draft's BCP 14 sentences, and fingerprints by which to know them again."""

import re
from collections import defaultdict
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import msgspec

from conformance.drafts.model import Presence
from conformance.drafts.registry import revision_names
from conformance.editors.reading.manuscript import Manuscript, Paragraph, Position
from conformance.editors.reading.parameters import KEYWORD, ParameterLine, is_declaration
from conformance.util import stored
from conformance.util.files import write_whole

FORMAT, VERSION = "vcon-conformance-fingerprints", 1
_SHIPPED = Path(__file__).parent / "fingerprints"

_END = re.compile(r"""(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\betc\.)(?<!\bvs\.)(?:(?<=[.!?])|(?<=[.!?]["”])) """)
# A fingerprint leaves out references within the draft. Only plain text spells them out, and they often move.
_INNER_REFERENCE = re.compile(
    r"\b(?:Section \d++(?>(?:\.\d+)*)|Appendix [A-Z]\b(?>(?:\.\d+)*)|(?:Figure|Table) \d++)(?! of \[| \[)"
)
_BOILERPLATE = "are to be interpreted as described in"
_SKETCH_BITS, _SHINGLE = 64, 4


class Fingerprint(msgspec.Struct, frozen=True, omit_defaults=True):
    section: str
    keywords: tuple[str, ...]
    # 64 bits of a hash of the whole sentence, and a 64-bit SimHash, which changes little when the wording does.
    digest: str
    sketch: str
    # Ids in the catalogue of requirements.
    requirements: tuple[str, ...] = ()
    # The rules whose severity follows its keyword, where those are not just its requirements' rules in its section.
    rules: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        if not re.fullmatch("[0-9a-f]{16}", self.sketch):
            raise ValueError("a sketch is 16 hexadecimal digits")

    def distance(self, other: "Fingerprint") -> int:
        return (int(self.sketch, 16) ^ int(other.sketch, 16)).bit_count()


class KnownLine(msgspec.Struct, frozen=True):
    """What is kept of a parameter line."""

    section: str
    owner: str
    name: str
    type: str
    # None where that depends on a condition.
    presence: Presence | None
    # Hashes of its remark without keywords, and of the whole line.
    remark: str
    digest: str

    @property
    def id(self) -> str:
        return f"{self.owner}.{self.name}".lstrip(".")


class Fingerprints(msgspec.Struct, frozen=True):
    format: str
    version: int
    draft: str
    sentences: tuple[Fingerprint, ...]
    lines: tuple[KnownLine, ...] = ()
    # A hash of the other prose of each section that has such sentences or lines.
    prose: tuple[str, ...] = ()


class Sentence(NamedTuple):
    text: str
    fingerprint: Fingerprint
    position: Position


def find_sentences(manuscript: Manuscript) -> list[Sentence]:
    sentences = []
    for paragraph in manuscript.paragraphs:
        offset = 0
        for text in _END.split(paragraph.text):
            if (keyword := KEYWORD.search(text)) and _BOILERPLATE not in text:
                position = paragraph.position_of(offset + keyword.start())
                sentences.append(Sentence(text, _fingerprint(paragraph.section, text), position))
            offset += len(text) + 1
    return sentences


def _fingerprint(section: str, text: str) -> Fingerprint:
    sketch = _sketch(_letters(KEYWORD.sub("", text)))
    return Fingerprint(section, tuple(KEYWORD.findall(text)), digest_of(text), sketch)


def reworded(sentence: Sentence, text: str) -> Sentence:
    return Sentence(text, _fingerprint(sentence.fingerprint.section, text), sentence.position)


def with_keywords(text: str, keywords: Iterable[str]) -> str:
    """The text with these in place of its own keywords, of which it has as many."""
    each = iter(keywords)
    return KEYWORD.sub(lambda _: next(each), text)


def known_line(line: ParameterLine) -> KnownLine:
    remark = digest_of(KEYWORD.sub("", line.remark).lower())[:8]
    return KnownLine(line.section, line.owner, line.name, line.type, line.presence, remark, digest_of(line.text))


def prose_digests(paragraphs: Iterable[Paragraph]) -> dict[str, str]:
    """For each section with a BCP 14 sentence or a parameter line, a hash of its other sentences."""
    others, binding = defaultdict[str, list[str]](list), dict[str, None]()
    for section, text, *_ in paragraphs:
        if is_declaration(text) or KEYWORD.search(text):
            binding[section] = None
        # Plain text has its diagrams among the paragraphs, and those do not end as a sentence does.
        if not is_declaration(text) and text.endswith((".", ":")):
            others[section] += (each for each in _END.split(text) if not KEYWORD.search(each))
    return {section: digest_of(" ".join(others[section]))[:8] for section in binding}


def digest_of(text: str) -> str:
    return sha256(_letters(text).encode()).hexdigest()[:16]


def _letters(text: str) -> str:
    """Keep only letters and digits, because the three formats differ in spacing, quotation marks and emphasis."""
    return re.sub(r"[\W_]+", "", _INNER_REFERENCE.sub("", text))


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


def save_fingerprints(path: Path, record: Fingerprints) -> None:
    """Write one entry a line, so that a link can be edited by hand and reviewed as a diff."""
    write_whole(path, msgspec.json.encode(record).replace(b'{"section"', b'\n{"section"') + b"\n")
