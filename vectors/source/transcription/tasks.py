"""Storing a transcript."""

from vectors.source.core04.bases import RECORDING_DIALOG
from vectors.source.edits import put
from vectors.source.extension_parts import ANALYSED
from vectors.source.extension_tasks import Tasks
from vectors.source.transcription.bases import ORIGINS, PLAIN, TOKEN, TRANSCRIPT
from vectors.source.transcription.optional import DIARISED, PROVIDER, QUALITY

tasks = Tasks(TOKEN, "wtf", ANALYSED, "6.1")
first = tasks.first(ORIGINS, PLAIN, "Store a transcript", {"dialog": 0, "vendor": "example", "body": TRANSCRIPT})
tasks.further(
    first,
    "second-dialog",
    "A transcript of the second dialog",
    put("/dialog/1", RECORDING_DIALOG | {"start": "2025-03-04T10:05:00Z"}),
    dialog=1,
)
for name, section, summary, body in (
    ("speakers", "6.2.2.2", "A transcript with words and speakers", DIARISED),
    ("quality", "6.2.2.3", "A transcript with quality metrics", TRANSCRIPT | {"quality": QUALITY}),
    ("provider", "6.2.2.4", "A transcript with a provider's own data", TRANSCRIPT | {"extensions": PROVIDER}),
):
    tasks.further(first, name, summary, section=section, body=body)
