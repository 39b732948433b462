"""Requirements that cut across the other topics: critical extensions in tasks, and letter case."""

from conformance.drafts.model import RULED
from vectors.source.core04 import version_tasks  # noqa: F401  (adds the origins that are looked up below)
from vectors.source.core04.bases import MINIMAL, ORIGINS, TEXT
from vectors.source.edits import put, rename

# Deriving a version is processing. A redactor can turn down any unknown extension, so the twin declares none.
for task, id in (("amend", "amend.first-analysis"), ("redact", "redact.parameter")):
    next(case for case in ORIGINS if case.id == id).invalid(
        f"{task}.critical",
        "vcon.critical.unsupported",
        "A source with an unsupported critical extension",
        put("/critical", ["example"]),
        put("/extensions", ["example"]),
        at="/critical/0",
        expect="refuse",
    )

# Some JSON libraries match names without regard to case unless told otherwise.
for twin, level, pointer, spelling in ((MINIMAL, "vcon", "/uuid", "UUID"), (TEXT, "dialog", "/dialog/0/type", "Type")):
    renamed = rename(pointer, spelling)
    twin.invalid(
        f"parameter.case.{level}",
        f"{level}.{spelling.lower()}.required",
        f"A mandatory parameter spelt `{spelling}`",
        renamed,
        at=pointer,
        also=[("parameter.unknown", RULED, renamed.pointer)],
    )
