"""All that the author of an extension needs to import. `built_in` has ours, and `discovery` finds them all."""

from conformance.documents.bodies import content_of, json_body
from conformance.documents.inspection import Inspection
from conformance.documents.relations import relation
from conformance.drafts.extension import Maker, Site
from conformance.drafts.model import (
    Anything,
    Array,
    Boolean,
    Choice,
    Either,
    Index,
    JsonObject,
    Map,
    Nested,
    Null,
    Number,
    ObjectType,
    Parameter,
    Pattern,
    Presence,
    Rule,
    Text,
    named,
)
from conformance.extensions.data_file import read_extension
from conformance.extensions.defining import define_extension

REQUIRED, RECOMMENDED = Presence.REQUIRED, Presence.RECOMMENDED

__all__ = [
    "RECOMMENDED",
    "REQUIRED",
    "Anything",
    "Array",
    "Boolean",
    "Choice",
    "Either",
    "Index",
    "Inspection",
    "JsonObject",
    "Maker",
    "Map",
    "Nested",
    "Null",
    "Number",
    "ObjectType",
    "Parameter",
    "Pattern",
    "Presence",
    "Rule",
    "Site",
    "Text",
    "content_of",
    "define_extension",
    "json_body",
    "named",
    "read_extension",
    "relation",
]
