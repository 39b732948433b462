"""The three objects that hold content, each inline and external."""

from dataclasses import dataclass

from vectors.source.case import Case
from vectors.source.core04.bases import ANALYSIS, ATTACHMENT, EXTERNAL, TEXT, content_hash
from vectors.source.edits import Edit, drop, put


@dataclass(frozen=True)
class Holder:
    name: str
    pointer: str
    inline: Case
    external: Case

    def at(self, parameter: str) -> str:
        return f"{self.pointer}/{parameter}"

    def put(self, parameter: str, value: object) -> Edit:
        return put(self.at(parameter), value)

    def drop(self, parameter: str) -> Edit:
        return drop(self.at(parameter))


def _holder(name: str, array: str, inline: Case) -> Holder:
    pointer = f"/{array}/0"
    external = inline.valid(
        f"{name}.url.plain",
        f"An external {name}",
        put(f"{pointer}/url", f"https://media.invalid/{name}.txt"),
        put(f"{pointer}/content_hash", content_hash(inline.document[array][0]["body"].encode())),
        drop(f"{pointer}/body"),
        drop(f"{pointer}/encoding"),
    )
    return Holder(name, pointer, inline, external)


IN_DIALOG = Holder("dialog", "/dialog/0", TEXT, EXTERNAL)
IN_ATTACHMENT = _holder("attachment", "attachments", ATTACHMENT)
IN_ANALYSIS = _holder("analysis", "analysis", ANALYSIS)
HOLDERS = (IN_DIALOG, IN_ATTACHMENT, IN_ANALYSIS)
