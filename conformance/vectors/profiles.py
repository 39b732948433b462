"""Named checklists of faults, each with the vectors that show it and the look of its gap."""

from typing import NamedTuple

_DAMAGE = ("data-lost", "data-changed")
_FAILURE = ("rejects-valid", "crash")
_HOLDERS = ("dialog", "analysis", "attachment")


class ProfileCheck(NamedTuple):
    id: str
    fault: str
    remedy: str
    vectors: tuple[str, ...]
    # A gap shows the fault if it is on one of those vectors, and has this operation and one of these kinds.
    operation: str
    kinds: tuple[str, ...]
    # Regular expressions that its pointer, the name that it renames to, and one of its rules have to match as well.
    pointer: str = ""
    new_name: str = ""
    rule: str = ""
    # Whether it has to be about a parameter that the draft does not define.
    unknown: bool = False


class Profile(NamedTuple):
    name: str
    title: str
    checks: tuple[ProfileCheck, ...]

    @property
    def vector_patterns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(pattern for check in self.checks for pattern in check.vectors))


STORAGE = Profile(
    "storage",
    "faults of database-backed servers",
    (
        ProfileCheck(
            "schema-renamed",
            "analysis.schema is renamed to schema_version, or lost",
            "Name the column as you like, and the parameter `schema`.",
            ("analysis.schema.token", "analysis.schema.url", "analysis.schema.numeric"),
            "roundtrip",
            _DAMAGE,
            pointer=r"^/analysis/\*/schema$",
        ),
        ProfileCheck(
            "vendor-optional",
            "analysis.vendor is not required",
            "Refuse an analysis without a vendor.",
            ("analysis.vendor.missing", "analysis.vendor.only-product"),
            "validate",
            ("accepts-invalid",),
            rule=r"^analysis\.vendor\.required$",
        ),
        ProfileCheck(
            "body-lost",
            "a body that is not JSON is lost or altered",
            "Keep a body as the JSON value that it is; never parse a string to fit a JSON column.",
            tuple(
                f"{holder}.body.{text}" for holder in ("analysis", "attachment") for text in ("csv", "xml", "json-like")
            ),
            "roundtrip",
            _DAMAGE + _FAILURE,
            pointer="/body$",
        ),
        ProfileCheck(
            "encoding-defaulted",
            "encoding is given a default",
            "Give the column no default, and leave out what was absent.",
            (*(f"{holder}.encoding.absent" for holder in _HOLDERS), "analysis.url.plain", "attachment.url.plain"),
            "roundtrip",
            ("data-added",),
            pointer="/encoding$",
        ),
        ProfileCheck(
            "encoding-unchecked",
            "encoding is not checked",
            "Allow base64url, json and none only.",
            tuple(f"{holder}.encoding.{value}" for holder in _HOLDERS for value in ("base64", "charset")),
            "validate",
            ("accepts-invalid",),
            rule=r"\.encoding\.enum$",
        ),
        ProfileCheck(
            "dialog-type-unchecked",
            "dialog.type is not checked",
            "Allow only the types that the draft lists.",
            ("dialog.type.unknown", "dialog.type.audio", "dialog.type.capitalised"),
            "validate",
            ("accepts-invalid",),
            rule=r"^dialog\.type\.enum$",
        ),
        ProfileCheck(
            "party-uuid-lost",
            "party.uuid is lost or altered",
            "Keep it apart from the row's own key.",
            ("party.uuid.plain", "party.uuid.free-form", "party.uuid.digits"),
            "roundtrip",
            _DAMAGE,
            pointer=r"^/parties/\*/uuid$",
        ),
        ProfileCheck(
            "party-uuid-syntax",
            "party.uuid is forced to UUID syntax",
            "It is any string, so use a text column.",
            ("party.uuid.free-form", "party.uuid.digits"),
            "roundtrip",
            _FAILURE,
            pointer=r"^/parties/\*/uuid$",
        ),
        ProfileCheck(
            "analysis-dialog",
            "analysis.dialog is lost or reshaped",
            "It is an index or an array of them, or absent; give back what came.",
            (
                "analysis.dialog.second",
                "analysis.dialog.absent",
                "analysis.dialog.array.one",
                "analysis.dialog.array.unsorted",
            ),
            "roundtrip",
            (*_DAMAGE, "data-added", *_FAILURE),
            pointer=r"^/analysis/\*/dialog(/\*)?$",
        ),
        ProfileCheck(
            "camel-case",
            "names come back in camelCase",
            "Switch off the object mapper's renaming.",
            ("base.minimal", "base.external", "base.transfer", "dialog.message_id.smtp", "party_history.event.join"),
            "roundtrip",
            ("data-lost",),
            new_name=r'^"[a-z]+[A-Z]',
        ),
        ProfileCheck(
            "private-fields",
            "private fields leak into the vCon",
            "Keep row ids and tenants out of the document, or declare an extension.",
            ("base.text", "base.analysis", "base.attachment"),
            "roundtrip",
            ("data-added",),
            unknown=True,
        ),
        ProfileCheck(
            "tags",
            "the tags attachment does not survive",
            "Index the tags if you like, and keep the attachment as it came.",
            ("attachment.tags.*",),
            "roundtrip",
            _DAMAGE + _FAILURE,
            pointer="^/attachments",
        ),
    ),
)

PROFILES = {profile.name: profile for profile in (STORAGE,)}
