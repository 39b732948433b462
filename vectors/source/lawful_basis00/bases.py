"""The vectors of -02, whose sections 5.2 and 6 say what those of -00 say, and what differs in section 5.1.

This revision marks the attachment by `type`, which core-04 calls `purpose`. So either name marks it, and only a
document with core-04's name is clearly valid.
"""

from fnmatch import fnmatchcase

from msgspec.structs import replace

from vectors.source.case import Case
from vectors.source.edits import drop, put, rename
from vectors.source.extension_keeping import keeping_tasks
from vectors.source.extension_parts import ATTACHED
from vectors.source.sharing import share

_LEFT_OUT = (
    # The indices are only recommended here, and the marker is another.
    "lb.attachment.dialog.none-applies*",
    "lb.attachment.purpose.*",
    # These compare two values, which a schema cannot do.
    "lb.grant.late",
    "lb.hash.value.other",
    "lb.hash.value.long",
)
# The findings that have another name, as they come from a schema: a null is a value.
_RULES = {"lb.body.lawful_basis.null": "lb.body.lawful_basis.type", "lb.registry.url.http": "lb.registry.url.form"}


def _translate(case: Case) -> bool:
    if case.id in _RULES:
        case.findings = (replace(case.findings[0], rule=_RULES[case.id]),)
    if case.id.startswith("extend."):
        # `start` is when the basis was recorded, which a library can well supply itself.
        arguments = case.fields["arguments"]
        data = {name: value for name, value in arguments["data"].items() if name != "start"}
        facts = tuple(fact for fact in case.fields["facts"] if fact.pointer != f"{ATTACHED}/start")
        case.using(arguments=arguments | {"data": data}, facts=facts)
    return not any(fnmatchcase(case.id, pattern) for pattern in _LEFT_OUT)


ORIGINS: list[Case] = []
SHARED = share("lawful-basis-02", ORIGINS, _translate)
BASE = SHARED["lb.base"]

typed = BASE.warning(
    "lb.attachment.type",
    "parameter.legacy",
    "The marker as this revision spells it",
    rename(f"{ATTACHED}/purpose", "type"),
)
typed.section = "5.1"
BASE.invalid(
    "lb.attachment.type.faulty",
    "lb.body.lawful_basis.enum",
    "A fault under the marker as this revision spells it",
    put(f"{ATTACHED}/body/lawful_basis", "habit"),
    put(f"{ATTACHED}/type", "lawful_basis"),
    drop(f"{ATTACHED}/purpose"),
    also=[("parameter.legacy", "warning", f"{ATTACHED}/type")],
)
keeping_tasks(ORIGINS, "core-04", "lb", SHARED["lb.plain"], base=BASE, conversation=SHARED["lb.conversation"])
