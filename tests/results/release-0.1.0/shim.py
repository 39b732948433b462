"""The implementation that release 0.1.0 was run on to write the files beside this one."""

import json


def roundtrip(data):
    vcon = json.loads(data)
    dialogs = [each for each in vcon.get("dialog") or () if each]
    parties = [each for each in vcon.get("parties") or () if each]
    if vcon.get("critical") or any("did" in party for party in parties):
        raise ValueError("unsupported")
    if "subject" in vcon and any("message_id" in dialog for dialog in dialogs):
        raise ValueError("unsupported")
    for holder in (vcon, *dialogs, *parties):
        holder.pop("gmlpos", None)
        holder.update({name: value.strip() for name, value in holder.items() if isinstance(value, str)})
    return json.dumps(vcon)


def hash(data):
    return "sha512-AAAA"


def amend(data):
    return data
