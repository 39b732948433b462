"""The extension drafts, each a plug-in, and all that the author of another one needs to import."""

from conformance.drafts.extension import Site, define_extension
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
from conformance.validator.extensions import content_of, json_body
from conformance.validator.inspection import Inspection
from conformance.validator.relations.registry import relation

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
    "relation",
]
