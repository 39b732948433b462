"""How implementations take the new shapes of a proposed revision."""

from collections.abc import Callable
from typing import Literal, get_args

from msgspec import Struct

from conformance.drafts import get_revision
from conformance.drafts.draft import Draft
from conformance.editors.impact.parts import ChangePart, moved_to, nearest_to, parts_of
from conformance.judge.faults import Difference, Fault
from conformance.operations import GENERAL, OPERATIONS
from conformance.results.log import Result
from conformance.runner.driver import Driver
from conformance.runner.plan import Plan
from conformance.runner.task import Task
from conformance.transports.discovery import Target
from conformance.util import pointers
from conformance.util.errors import SetupError
from conformance.vectors.manifest import Vector
from conformance.vectors.sets import golden_set

# Worst first. inconclusive: it refuses the same document without the change too. accepts: it cannot save one.
Response = Literal["loses", "alters", "refuses", "inconclusive", "keeps", "accepts"]
RESPONSES: tuple[Response, ...] = get_args(Response)
HARMFUL = RESPONSES[:3]


class Reaction(Struct, frozen=True, omit_defaults=True):
    change: str
    response: Response
    # The call that shows it. The document has only this change, and the base's label unless that is the change.
    operation: str
    document: str
    pointer: str
    # What the implementation said, or what came back otherwise than it was sent.
    message: str = ""
    difference: Difference | None = None
    # Whether it does the same to the document of the base that this one was made from.
    as_in_base: bool = False


class TriedImplementation(Struct, frozen=True, omit_defaults=True):
    name: str
    version: str
    reactions: list[Reaction]
    # Why it was not tried, if it was not.
    not_tried: str = ""
    # The revision that the changes were made to, if it does not claim the base, and those that do not apply there.
    tried_on: str = ""
    unfit: list[str] = []
    # Its further ways of validating or of a round trip, which are never tried.
    ways: list[str] = []


def try_implementation(
    plan: Plan, target: Target, draft: Draft, progress: Callable[[str, int, int], None]
) -> TriedImplementation:
    """One that does not claim the base is tried on the nearest revision that it does claim."""
    manifest = target.manifest
    if not (base := nearest_to(get_revision(draft.claimed_as), manifest.drafts)):
        return TriedImplementation(manifest.name, manifest.version, [], "it claims no revision of core")
    moved, unfit = moved_to(draft, base.name)
    if not (parts := parts_of(moved)) and unfit:
        reason = f"no change applies to {base.name}, which it claims; name an adapter that claims {draft.claimed_as}"
        return TriedImplementation(manifest.name, manifest.version, [], reason)
    try:
        with Driver.of(plan.new_run(), plan, target) as driver:
            claims, reactions = driver.start()[1], []
            controls = {name: Task(driver, golden_set(base.name), name, claims.name) for name in GENERAL}
            for done, part in enumerate(parts):
                progress(claims.name, done, len(parts))
                reactions += _worst_reaction(driver, part, controls)
            driver.settle()
    except SetupError as error:
        return TriedImplementation(manifest.name, manifest.version, [], str(error))
    is_offered = not set(GENERAL).isdisjoint(claims.operations)
    reason = "" if is_offered else f"it offers neither {' nor '.join(GENERAL)}"
    ways = list(dict.fromkeys(way for operation in GENERAL for way in manifest.ways.get(operation, ())))
    tried_on = "" if moved is draft else base.name
    return TriedImplementation(claims.name, claims.version, reactions, reason, tried_on, unfit, ways)


def _worst_reaction(driver: Driver, part: ChangePart, controls: dict[str, Task]) -> list[Reaction]:
    reactions = []
    for operation, control in controls.items():
        task = Task(driver, part.vectors, operation, driver.start()[1].name)
        origins = {each.id: control.vectors.vectors[part.vectors.origins[each.id]] for each in part.shapes}
        list(control.examine(list({each.id: each for each in origins.values()}.values())))
        for result in task.examine(part.shapes):
            if result.vector in origins and result.outcome not in (None, "unsupported"):
                vector, before = part.vectors.vectors[result.vector], control.results.get(origins[result.vector].id)
                reactions.append(_reaction(part, vector, result, before))
    return sorted(reactions, key=lambda each: (RESPONSES.index(each.response), len(each.document)))[:1]


def _reaction(part: ChangePart, vector: Vector, result: Result, before: Result | None) -> Reaction:
    """`before` is the result on the base's vector that this one was made from."""
    call = result.operation, part.vectors.data[vector.id].decode(errors="replace").strip(), vector.pointer
    if result.outcome != "ok":
        response: Response = "refuses" if before and before.outcome == "ok" else "inconclusive"
        return Reaction(part.title, response, *call, result.message or str(result.outcome))
    faults = sorted((each for each in result.faults if _touches(each, vector)), key=lambda each: not each.difference)
    if not faults:
        return Reaction(part.title, "accepts" if OPERATIONS[result.operation].gives == "verdict" else "keeps", *call)
    fault = faults[0]
    as_in_base = bool(
        before and any((each.kind, each.pointer) == (fault.kind, fault.pointer) for each in before.faults)
    )
    response = "loses" if fault.kind == "data-lost" else "alters"
    return Reaction(part.title, response, *call, fault.message, fault.difference, as_in_base)


def _touches(fault: Fault, vector: Vector) -> bool:
    """Whether a fault is in what the vector is about, or takes what holds that."""
    # Writing an empty array for an absent one, for instance, is only a warning and changes no meaning.
    if fault.severity != "error" and fault.kind != "data-lost":
        return False
    own, found = pointers.generalise(vector.pointer), pointers.generalise(fault.pointer)
    return pointers.contains(own, found) or (pointers.contains(found, own) and fault.kind != "writes-invalid")
