"""What is known of a schema before it is read: where it is, and what it is called."""

import re
from typing import NamedTuple


class SiteSource(NamedTuple):
    """The schemas of one site, each as a file's name with a pointer after it, or "" for none."""

    parameters: str
    body: str
    section: str


def id_step(name: str) -> str:
    """A name as a part of a rule's id."""
    return re.sub(r"[^a-z0-9_-]", "_", name.lower()) or "_"


def name_of(reference: str) -> str:
    """What a schema is called: the last step of the pointer to it, or else its file's name up to the first dot."""
    address, _, fragment = reference.partition("#")
    return id_step(fragment.rpartition("/")[2] or address.rpartition("/")[2].partition(".")[0])
