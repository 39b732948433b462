"""The extensions that come with the suite, in the order in which reports show them. A later revision is first."""

import json
from pathlib import Path

from conformance.extensions.built_in import (
    agent_session,
    contact_center,
    lawful_basis,
    lifecycle,
    provenance,
    sip_signaling,
    tags,
    transcription,
)
from conformance.extensions.data_file import ExtensionFile, draft_of

FILES = Path(__file__).with_name("files")
# The data files as JSON, which is quicker to read. `python -m vectors.source` writes that.
TABLES = FILES / "tables.json"

BUILT_IN = (
    lawful_basis.DRAFT,
    transcription.DRAFT,
    contact_center.DRAFT,
    sip_signaling.DRAFT,
    agent_session.DRAFT,
    provenance.DRAFT,
    lifecycle.DRAFT,
    tags.DRAFT,
    *(draft_of(ExtensionFile(**table), FILES) for table in json.loads(TABLES.read_bytes()).values()),
)
