"""The section numbers of core-04, each with a short label."""


def numbered(section: str, label: str, *subsections: str) -> dict[str, str]:
    return {section: label} | {f"{section}.{number}": name for number, name in enumerate(subsections, 1)}


def object_sections(section: str, name: str, subsections: str) -> dict[str, str]:
    return numbered(section, f"{name} object", *(f"{name} {part}" for part in subsections.split()))


OUTLINE = {
    "2": "conventions",
    "2.2": "notation and types",
    **numbered("2.3", "inline files", "body", "encoding"),
    **numbered("2.4", "external files", "url", "content_hash"),
    "2.5": "extending vCon",
    "3": "JSON object",
    "4": "unsigned form",
    **numbered("4.1", "top level", "vcon", "uuid", "extensions", "critical", "created_at", "updated_at", "subject"),
    **numbered("4.1.8", "redacted", "redacted object"),
    **numbered("4.1.9", "amended", "amended object"),
    "4.1.10": "parties array",
    "4.1.11": "dialog array",
    "4.1.12": "analysis array",
    "4.1.13": "attachments array",
    **object_sections("4.2", "party", "tel sip stir mailto name did validation gmlpos civicaddress uuid type org dept"),
    **object_sections(
        "4.3",
        "dialog",
        "type start duration parties originator recordings recording_set mediatype filename content disposition "
        "session_id party_history transfer application message_id",
    ),
    "4.3.1.6": "parameters by dialog type",
    "4.3.13.1": "party_history object",
    **object_sections("4.4", "attachment", "purpose start party dialog mediatype filename content"),
    **object_sections("4.5", "analysis", "type dialog attachment mediatype filename vendor product schema content"),
    "5": "security",
    "5.1": "hashes of external files",
    **numbered("5.2", "signed form", "signature object", "signature header", "long-term archiving"),
    **numbered("5.3", "encrypted form", "unprotected object", "recipient object", "recipient header"),
    "5.4": "telling forms apart",
    **numbered("6", "IANA", "JSON media type", "gzip media type"),
    **numbered("6.3", "registries", "registry template", "top-level names"),
    "7": "older syntaxes",
}
