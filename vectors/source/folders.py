"""The drafts that have vectors, each with the package that makes them."""

from importlib import import_module
from pkgutil import iter_modules

from vectors.source.case import Case

REVISIONS = {
    "core-05": "core05",
    "core-04": "core04",
    "core-03": "core03",
    "core-02": "core02",
    "0.3.0": "syntax030",
    "0.0.2": "syntax002",
    "0.0.1": "syntax001",
}
PACKAGES = REVISIONS | {
    "lawful-basis-02": "lawful_basis",
    "wtf-02": "transcription",
    "cc-02": "contact_center",
    "sip-signaling-00": "sip_signaling",
    "agent-session-00": "agent_session",
    "provenance-00": "provenance",
    "tags": "tags",
    "tool-invocation-00": "tool_invocation",
    "mcp-session-00": "mcp_session",
    "lawful-basis-00": "lawful_basis00",
    "wtf-00": "transcription00",
}
# The revision that the extensions are written for, and those that are written for another.
_EXTENDED = "core-04"
_EXTENDED_BY = {"tool-invocation-00": "core-05"}


def revision_of(draft: str) -> str:
    """The revision of core whose rulings apply to a draft's vectors."""
    return draft if draft in REVISIONS else _EXTENDED_BY.get(draft, _EXTENDED)


def cases_of(draft: str) -> list[Case]:
    """Every case of a draft, each after its twin."""
    package = import_module(f"{__package__}.{PACKAGES[draft]}")
    for module in iter_modules(package.__path__):
        import_module(f"{package.__name__}.{module.name}")
    origins: list[Case] = import_module(f"{package.__name__}.bases").ORIGINS
    return [case for origin in origins for case in origin.family()]
