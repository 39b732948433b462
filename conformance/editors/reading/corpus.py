"""The vCons in a user's files and folders, with an account of all that was not read."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from conformance.util.errors import SetupError
from conformance.validator.sources import Document, PassedOverCount, Unreadable, find_files, read_documents


class Corpus:
    def __init__(self, paths: Sequence[Path | str]) -> None:
        self._paths = paths
        self.unreadable: list[str] = []
        self.passed_over = PassedOverCount()

    def __iter__(self) -> Iterator[Document | Unreadable]:
        """Yield each document, and each file whose bytes break a rule. Raises SetupError if there is none."""
        is_empty = True
        for file in find_files(self._paths, self.passed_over):
            for item in read_documents(file, self.passed_over):
                if isinstance(item, Unreadable) and not item.rule:
                    self.unreadable.append(f"{item.source}: {item.reason}")
                else:
                    is_empty = False
                    yield item
        if is_empty:
            raise SetupError("\n".join(self.unreadable) or f"no vCon was found in {', '.join(map(str, self._paths))}")
