"""The vectors of an extension that is a data file, made from its schemas.

The author's schema stands for the draft here, so it gives each expected result. The validator can only veto one.
"""

import json
from collections.abc import Iterator

from msgspec.structs import replace

from conformance.drafts.draft import Draft
from conformance.drafts.model import JsonObject
from conformance.extensions.locating import locate_in_extension
from conformance.extensions.schemas.names import id_step
from conformance.util import pointers
from conformance.vectors.from_schemas.faults import schema_faults
from conformance.vectors.from_schemas.samples import CoreVectors, declaring, findings_in, samples_of, with_data
from conformance.vectors.keeping import ADDING, moved_facts
from conformance.vectors.manifest import ExpectedFinding, Vector

_START = "generated"


def schema_vectors(draft: Draft, core: CoreVectors) -> Iterator[tuple[Vector, bytes]]:
    """Each is optional, and so decides no role: another release of hypothesis makes other values."""
    adding, plain = core.vectors[ADDING], core.plain()

    def vector(name: str, summary: str, document: JsonObject, pointer: str, twin: Vector | None) -> Vector:
        assert draft.extension
        section = (locate_in_extension(draft, document, pointer) or draft.extension).section
        made = Vector(
            id=f"{_START}.{name}",
            file=f"{_START}/{name}.vcon",
            summary=f"Generated: {summary}",
            section=section,
            pointer=pointer,
            valid=True,
            expect="accept",
            optional=True,
        )
        return replace(made, twin=twin and twin.id)

    def task(of: Vector, document: JsonObject, twin: Vector | None) -> Vector:
        name, facts = of.id.removeprefix(f"{_START}."), moved_facts(adding.facts, core.document(ADDING), document)
        made = vector(f"append.{name}", f"an analysis is added to {of.id}", document, of.pointer, twin)
        return replace(made, operations=adding.operations, arguments=adding.arguments, facts=facts)

    root = vector("plain", "core alone, without the extension's data or token", plain, "", None)
    bare = vector("token", "the token without any data", declaring(draft, plain), "/extensions", root)
    root_task, broken = task(root, plain, None), set()
    yield from ((root, _encoded(plain)), (bare, _encoded(declaring(draft, plain))), (root_task, _encoded(plain)))
    for site, samples in samples_of(draft, core).items():
        # A site is named for its marker or its schema, so that another site does not move its ids.
        start = id_step(f"{site.array or 'vcon'}-{site.marker[1][0] if site.marker else site.object.partition('.')[2]}")
        first = None
        for number, sample in enumerate(samples, 1):
            document, at = with_data(declaring(draft, plain), site, sample)
            if not site.marker:
                at += pointers.join([next(name for name in draft.objects[site.object].parameters if name in sample)])
            valid = vector(f"{start}.{number}", "data that the schema allows", document, at, first or root)
            first = first or valid
            yield from ((valid, _encoded(document)), (task(valid, document, root_task), _encoded(document)))
            for rule, pointer, spoilt in schema_faults(draft, document):
                if rule not in broken and findings_in(draft, spoilt) == [(rule, "error", pointer)]:
                    broken.add(rule)
                    made = vector(rule, f"data that breaks {rule}", spoilt, pointer, valid)
                    findings, section = (ExpectedFinding(rule, "error", pointer),), draft.rules[rule].section
                    yield (
                        replace(made, valid=False, expect="reject", findings=findings, section=section),
                        _encoded(spoilt),
                    )


def _encoded(document: JsonObject) -> bytes:
    return json.dumps(document, ensure_ascii=False).encode() + b"\n"
