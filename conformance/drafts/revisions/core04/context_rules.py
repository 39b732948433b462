"""The rules of core-04 that need more than the document: its prior version, or its content."""

from conformance.drafts.model import RULED, Rule

_PAIRS = (
    Rule("prior.reference.recommended", "4", "warning", "A new version should have `redacted` or `amended`."),
    Rule(
        "prior.signed.modified",
        "4.1.9",
        RULED,
        "A vCon that was signed or encrypted must not be changed under the same `uuid`.",
    ),
    Rule("prior.created_at.changed", "4.1.5", "note", "Under the same `uuid`, `created_at` stays as it was."),
    Rule("prior.updated_at.stale", "4.1.6", "warning", "A change under the same `uuid` should refresh `updated_at`."),
    Rule(
        "amended.data.lost", "4.1.9", RULED, "An amended vCon should keep each parameter and element of the prior one."
    ),
    Rule("amended.index.shifted", "4.1.9", RULED, "An amended vCon should keep each element at its index."),
    Rule(
        "redacted.index.shifted",
        "4.1.8",
        "warning",
        "A redacted vCon should leave a placeholder for a removed element, so that the rest keep their indices.",
    ),
    Rule("redacted.prior.encrypted", "5", "error", "The version that `redacted.url` serves must be encrypted."),
    *(
        rule
        for name, section in (("redacted", "4.1.8.1"), ("amended", "4.1.9.1"))
        for rule in (
            Rule(f"{name}.uuid.prior", section, "error", f"`{name}.uuid` must be the `uuid` of the prior version."),
            Rule(
                f"{name}.content_hash.prior",
                section,
                "error",
                f"`{name}.content_hash` must be the hash of the prior version.",
            ),
        )
    ),
)

_CONTENT = (
    Rule("content.hash.mismatch", "2.4.2", "error", "Each hash must be that of the bytes that `url` serves."),
    Rule(
        "content.unavailable",
        "2.4.1",
        "note",
        "A hash cannot be checked when its content cannot be had.",
        withholds_verdict=True,
    ),
    Rule(
        "media.channels",
        "4.3.4",
        "error",
        "A recording with several channels must have one entry in `parties` for each.",
    ),
    Rule("media.duration", "4.3.3", RULED, "`duration` should be the length of the recording in seconds."),
)

CONTEXT_RULES = (*_PAIRS, *_CONTENT)
