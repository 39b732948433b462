"""The operation `extend`: add an extension's data to a plain vCon, through an implementation's own API."""

from collections.abc import Iterator
from dataclasses import dataclass

from conformance.util import pointers
from conformance.vectors.manifest import Fact
from vectors.source.case import Case, origin
from vectors.source.edits import Edit
from vectors.source.extension_parts import Members


def _leaves(pointer: str, value: object) -> Iterator[Fact]:
    """One fact for each plain value, so that a loss is put down to its own member."""
    if isinstance(value, dict | list):
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(pointer + pointers.join([str(step)]), inner)
    else:
        yield Fact(pointer, (value,))


def _facts(element: str, data: Members) -> Iterator[Fact]:
    for name, value in data.items():
        if name == "start":
            yield Fact(f"{element}/start", (value,), "warning")
        elif name == "dialog" and element.startswith("/analysis"):
            yield Fact(f"{element}/dialog", (value, [value]))
        elif name == "message":
            # Credentials have to be taken out, and how is left open.
            if "authorization:" not in value.lower():
                yield Fact(f"{element}/body", ({"text": value},))
        else:
            yield from _leaves(f"{element}/{name}", value)


@dataclass(frozen=True)
class Tasks:
    token: str
    prefix: str
    # Where the new element will be.
    element: str
    section: str

    def first(self, origins: list[Case], plain: Case, summary: str, data: Members) -> Case:
        task = origin(origins, f"extend.{self.prefix}.plainest", summary, plain.document, self.section)
        task.pointer = self.element
        return self._with(task, data)

    def further(self, twin: Case, name: str, summary: str, *edits: Edit, section: str = "", **changes: object) -> Case:
        task = twin.valid(
            f"extend.{self.prefix}.{name}", summary, *edits, at=self.element, section=section or self.section
        )
        return self._with(task, twin.fields["arguments"]["data"] | changes)

    def _with(self, task: Case, data: Members) -> Case:
        arguments = {"extension": self.token, "data": data}
        return task.using(operations=("extend",), arguments=arguments, facts=tuple(_facts(self.element, data)))
