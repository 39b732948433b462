"""draft-howe-vcon-lifecycle-01. Its events live on a transparency service, so no vCon can break it."""

from conformance.extensions import define_extension
from conformance.extensions.built_in.values import DRAFTS_AT

DRAFT = define_extension(
    "lifecycle-01",
    prefix="lifecycle",
    token=None,
    section="5",
    url=f"{DRAFTS_AT}draft-howe-vcon-lifecycle-01",
    outline={"4.2.1": "revocation", "5": "events", "6": "security", "7": "privacy"},
)
