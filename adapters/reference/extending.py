"""Adding the data of an extension, and honouring a lawful basis."""

import json
import re
from typing import Any

from reading import now, validate

from conformance.extensions import json_body
from conformance.util.dates import instant

_SECRET_HEADER = re.compile(r"(?im)^(?:authorization|proxy-authorization|www-authenticate)[ \t]*:.*\n?(?:[ \t].*\n?)*")
_JSON = {"mediatype": "application/json", "encoding": "json"}


def permit(document: bytes, purpose: str, time: str) -> None:
    validate(document)
    moment = instant(now() if time == "now" else time)
    if moment is None:
        raise ValueError(f"{time} is not a Date")
    attachments = json.loads(document).get("attachments") or ()
    bases = [json_body(each) for each in attachments if each.get("purpose") == "lawful_basis"]
    answers = [
        grant.get("granted") is True
        for basis in bases
        if isinstance(basis, dict)
        # Treat an expiration that names no instant as past, since it cannot be shown to lie ahead.
        if basis.get("expiration") is None or moment < (instant(basis["expiration"]) or moment)
        for grant in basis.get("purpose_grants", ())
        if grant.get("purpose") == purpose
    ]
    if not answers:
        raise ValueError(f"no lawful basis that is in force covers {purpose}")
    if not all(answers):
        raise ValueError(f"{purpose} is denied")


def extend(document: bytes, extension: str, data: dict[str, Any]) -> bytes:
    vcon = json.loads(document)
    if extension == "lawful_basis":
        array, element = "attachments", {"purpose": extension, **_JSON, **data}
    elif extension == "wtf_transcription":
        array, element = "analysis", {"type": extension, "start": now(), **_JSON, **data}
    elif extension == "sip-signaling":
        head, *rest = re.split(r"(?<=\n)(?=\r?\n)", data.pop("message"), maxsplit=1)
        body = _SECRET_HEADER.sub("", head) + "".join(rest)
        array, element = "attachments", {**data, "mediatype": "message/sip", "encoding": "none", "body": body}
    else:
        raise NotImplementedError(f"the reference has no call that adds the data of {extension}")
    vcon.setdefault(array, []).append(element)
    vcon["extensions"] = list(dict.fromkeys((*vcon.get("extensions", ()), extension)))
    return json.dumps(vcon).encode()
