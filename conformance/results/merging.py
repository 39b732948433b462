"""Joining the shards of a run, and the runs of different implementations, into one."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce
from operator import and_
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import asdict, replace

from conformance.operations import OPERATIONS
from conformance.results.log import VERSION, Implementation, Result, Run
from conformance.util.errors import SetupError
from conformance.util.text import quote

# More missing shards than this are not listed.
_LISTED = 10


class Part(NamedTuple):
    # How messages refer to it.
    name: str
    run: Run

    @property
    def shard(self) -> tuple[int, int]:
        return self.run.header.selection.shard or (1, 1)


def merge(parts: Sequence[Part]) -> Run:
    """Raises SetupError unless the parts hold each shard of each implementation once, all made in the same way."""
    free = {"started": "", "selection": None, "resumed": False, "python_options": (), "merged_python_options": ()}
    headers = [(part.name, replace(part.run.header, **free)) for part in parts]
    _check_alike("were not run in the same way", headers)
    selections = [(part.name, replace(part.run.header.selection, shard=None)) for part in parts]
    _check_alike("select different vectors", selections)
    started = min(part.run.header.started for part in parts)
    resumed = any(part.run.header.resumed for part in parts)
    header = replace(parts[0].run.header, version=VERSION, started=started, selection=selections[0][1], resumed=resumed)
    runs = [part.run for part in reversed(parts)]
    pythons = {each.name: run.header.python_options_of(each.name) for run in runs for each in run.implementations}
    header = replace(header, merged_python_options=tuple(sorted(pythons.items())) if any(pythons.values()) else ())
    merged = Run(header, _implementations(parts), mode=reduce(and_, (part.run.mode for part in parts)))
    for part in parts:
        for (draft, vector), sent in part.run.inputs.items():
            if merged.inputs.setdefault((draft, vector), sent) != sent:
                raise SetupError(f"{part.name} has another version of the {draft} vector {vector} than an earlier part")
    merged.results = each_once(result for part in parts for result in part.run.results)
    merged.finish(sum(part.run.footer.seconds for part in parts if part.run.footer))
    return merged


def with_shards_merged(parts: Sequence[Part]) -> list[Run]:
    """The runs, with several shards of one implementation as one, since each alone knows only part of a gap."""
    shards = [part for part in parts if part.run.header.selection.shard]
    names = [each.name for part in shards for each in part.run.implementations]
    if len(names) == len(set(names)):
        return [part.run for part in parts]
    return [merge(shards), *(part.run for part in parts if not part.run.header.selection.shard)]


def each_once(results: Iterable[Result]) -> list[Result]:
    """The results in a fixed order, without repeats. One that was also sent as a control keeps its grade."""
    kept: dict[tuple[str, ...], Result] = {}
    for result in results:
        earlier = kept.get(result.key)
        if earlier is None or (earlier.control and not result.control):
            kept[result.key] = result
        elif not result.control:
            raise SetupError(f"{result.implementation} has two results for {result.vector} in {result.operation}")
    return sorted(
        kept.values(), key=lambda r: (r.implementation, r.draft, list(OPERATIONS).index(r.operation), r.vector)
    )


def _implementations(parts: Sequence[Part]) -> list[Implementation]:
    by_name: dict[str, list[tuple[Part, Implementation]]] = defaultdict(list)
    for part in parts:
        for claims in part.run.implementations:
            by_name[claims.name].append((part, claims))
    for name, found in by_name.items():
        _check_shards(name, [part for part, _ in found])
        # The manifest can be at another path on each machine, and beside other files.
        _check_alike(
            f"did not test the same {name}",
            [(part.name, replace(each, adapter="", adapter_digest=None)) for part, each in found],
        )
    return [found[0][1] for found in by_name.values()]


def _check_shards(name: str, parts: Sequence[Part]) -> None:
    total = parts[0].shard[1]
    seen: dict[int, Part] = {}
    for part in parts:
        number, of = part.shard
        if of != total:
            raise SetupError(f"{name} is split in {total} in {parts[0].name} and in {of} in {part.name}")
        if number in seen:
            what = f"shard {number}/{total}" if total > 1 else "a whole run"
            raise SetupError(f"{seen[number].name} and {part.name} both hold {what} of {name}")
        seen[number] = part
    if missing := [f"{n}/{total}" for n in range(1, min(total, len(seen) + _LISTED) + 1) if n not in seen]:
        more = " and more" * (len(seen) + len(missing) < total)
        raise SetupError(f"{name} lacks the shard{'s' * (len(missing) > 1)} {', '.join(missing)}{more}")


def _check_alike(complaint: str, records: Sequence[tuple[str, Struct]]) -> None:
    first_name, first = records[0]
    for name, record in records[1:]:
        for field, value in asdict(record).items():
            if value != (expected := getattr(first, field)):
                values = f"{quote(expected, 100)} and {quote(value, 100)}"
                raise SetupError(f"{first_name} and {name} {complaint}; {field.replace('_', ' ')}: {values}")
