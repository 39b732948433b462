"""The drafts that have vectors, each with the package that makes them."""

from importlib import import_module
from pkgutil import iter_modules

from vectors.source.case import Case

PACKAGES = {
    "core-05": "core05",
    "core-04": "core04",
    "core-03": "core03",
    "core-02": "core02",
    "0.3.0": "syntax030",
    "0.0.2": "syntax002",
    "0.0.1": "syntax001",
    "lawful-basis-02": "lawful_basis",
    "wtf-02": "transcription",
    "cc-02": "contact_center",
    "sip-signaling-00": "sip_signaling",
    "agent-session-00": "agent_session",
    "provenance-00": "provenance",
    "tags": "tags",
}


def cases_of(draft: str) -> list[Case]:
    """Every case of a draft, each after its twin."""
    package = import_module(f"{__package__}.{PACKAGES[draft]}")
    for module in iter_modules(package.__path__):
        import_module(f"{package.__name__}.{module.name}")
    origins: list[Case] = import_module(f"{package.__name__}.bases").ORIGINS
    return [case for origin in origins for case in origin.family()]
