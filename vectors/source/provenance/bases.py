"""The plainest record of provenance."""

from vectors.source.case import Case
from vectors.source.core04.bases import CREATED
from vectors.source.edits import put
from vectors.source.extension_parts import ANALYSED, JSON_ANALYSIS, Members, declare, scaffold

TOKEN = "provenance"
RECORD: Members = {"model": {"vendor": "Example", "name": "helper-2"}, "generated_at": CREATED}
GENERATED = JSON_ANALYSIS | {"body": {"summary": "A greeting.", "complaints": 0}, "provenance": RECORD}

ORIGINS: list[Case] = []
PLAIN = scaffold(ORIGINS, "provenance.plain", analysis=[JSON_ANALYSIS])
BASE = PLAIN.valid(
    "provenance.base",
    "An analysis with its model and time",
    put(ANALYSED, GENERATED),
    declare(TOKEN),
    at=f"{ANALYSED}/provenance",
)
