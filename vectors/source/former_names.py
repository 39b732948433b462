"""How the syntaxes before 0.4.0 spell what the section on changes lists."""

from typing import Any

Members = dict[str, Any]

# Each syntax keeps the former names of the one after it.
NAMES_030 = {"amended": "appended", "critical": "must_support"}
NAMES_002 = NAMES_030 | {"transfer_target": "transfer-target", "target_dialog": "target-dialog"}
NAMES_001 = NAMES_002 | {"mediatype": "mimetype"}
NAMES_BY_SYNTAX = {"0.3.0": NAMES_030, "0.0.2": NAMES_002, "0.0.1": NAMES_001}


def signed_as(token: str) -> Members:
    """A SHA-512 content hash as syntax 0.0.1 writes it."""
    return {"alg": "SHA-512", "signature": token.removeprefix("sha512-")}


def spelt(value: Any, syntax: str) -> Any:
    """A document or a part of one in an older syntax. The inside of a body stays."""
    if isinstance(value, list):
        return [spelt(element, syntax) for element in value]
    if not isinstance(value, dict):
        return value
    members: Members = {}
    for name, member in value.items():
        if name == "content_hash" and syntax == "0.0.1":
            members |= signed_as(member)
        elif name == "vcon":
            members[name] = syntax
        else:
            members[NAMES_BY_SYNTAX[syntax].get(name) or name] = member if name == "body" else spelt(member, syntax)
    return members
