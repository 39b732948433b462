"""The mutants of a package, made by mutmut's operators, and samples of them."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import libcst
from libcst.metadata import MetadataWrapper, PositionProvider
from mutmut.mutation.mutators import mutation_operators

from benchmarks.mutation.subjects import Draw, Subject
from conformance.util.errors import SetupError

# The calls that only report. They are not mutated, and nor are annotations, decorators and what is raised.
_REPORTING = ("logger.", "logging.", "print(")
_INERT = (libcst.Annotation, libcst.Decorator, libcst.Raise)
_STATEMENTS = (libcst.BaseSmallStatement, libcst.BaseCompoundStatement)


class Mutant(NamedTuple):
    # `file:function:line:operator:number`, where the number counts those that are alike in the rest.
    id: str
    file: str
    # The lines of the statement that it is in. It can have an effect only on a call that runs one of them.
    lines: range
    module: Any
    function: Any
    node: Any
    replacement: Any

    def source(self) -> str:
        """The whole file with this one change."""
        return str(self.module.visit(_Replacing(self)).code)


class _Replacing(libcst.CSTTransformer):  # type: ignore[misc]
    """Makes a mutant's change. It enters no other function, which saves most of the time."""

    def __init__(self, mutant: Mutant) -> None:
        self._mutant = mutant

    def on_visit(self, node: Any) -> bool:
        return node is self._mutant.function or not isinstance(node, libcst.FunctionDef)

    def on_leave(self, original_node: Any, updated_node: Any) -> Any:
        return self._mutant.replacement if original_node is self._mutant.node else updated_node


def mutants_of(package: Path, subject: Subject) -> list[Mutant]:
    """Raises SetupError unless each function of the package is either in the scope or left out with a reason."""
    mutants: list[Mutant] = []
    for path in sorted(package.rglob("*.py")):
        file = path.relative_to(package).as_posix()
        if file not in subject.scope and subject.is_left_out(file, "*"):
            continue
        wrapper = MetadataWrapper(libcst.parse_module(path.read_text()), unsafe_skip_copy=True)
        functions, wanted = list(_functions(wrapper.module, "")), subject.scope.get(file, [])
        names = {name for name, _ in functions}
        if stray := names.symmetric_difference(wanted) - {name for name in names if subject.is_left_out(file, name)}:
            raise SetupError(f"the data file does not agree with {file} on {', '.join(sorted(stray))}")
        places, seen = wrapper.resolve(PositionProvider), Counter[str]()
        for name, function in functions:
            for node, lines in _nodes(wrapper.module, function, places, range(0)) if name in wanted else ():
                for kind, operator, mutate in mutation_operators:
                    for replacement in mutate(node) if isinstance(node, kind) else ():
                        stem = f"{file}:{name}:{places[node].start.line}:{operator}"
                        seen[stem] += 1
                        change = wrapper.module, function, node, replacement
                        mutants.append(Mutant(f"{stem}:{seen[stem]}", file, lines, *change))
    return mutants


def _functions(owner: Any, prefix: str) -> Iterator[tuple[str, Any]]:
    for node in owner.body:
        if isinstance(node, libcst.FunctionDef):
            yield prefix + node.name.value, node
        elif isinstance(node, libcst.ClassDef):
            yield from _functions(node.body, f"{prefix}{node.name.value}.")


def _nodes(module: Any, node: Any, places: Mapping[Any, Any], lines: range) -> Iterator[tuple[Any, range]]:
    """Each node that may be mutated, with the lines of the smallest statement around it."""
    if isinstance(node, _INERT) or (
        isinstance(node, libcst.Expr) and module.code_for_node(node).startswith(_REPORTING)
    ):
        return
    if isinstance(node, _STATEMENTS):
        lines = range(places[node].start.line, places[node].end.line + 1)
    yield node, lines
    for child in node.children:
        yield from _nodes(module, child, places, lines)


def sample(mutants: Sequence[Mutant], wanted: Draw, draws: Sequence[Draw]) -> list[Mutant]:
    """Draw without the mutants of the draws that are listed before this seed, whether they were caught or not."""
    left = list(mutants)
    for earlier in draws:
        if earlier.seed == wanted.seed:
            break
        left = _shuffled(left, earlier.seed)[earlier.size :]
    return _shuffled(left, wanted.seed)[: wanted.size]


def _shuffled(mutants: Sequence[Mutant], seed: int) -> list[Mutant]:
    return sorted(mutants, key=lambda mutant: hashlib.sha256(f"{seed} {mutant.id}".encode()).digest())
