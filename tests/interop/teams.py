"""Small teams. Like a real one, the builder makes a new uuid and reads its clock for each vCon."""

BUILDS = """
import datetime, json, uuid

def build(scenario):
    told = json.loads(scenario)
    if told["exchanges"] or told.keys() - {"format", "version", "people", "exchanges", "files", "analyses", "subject"}:
        raise NotImplementedError
    if any(list(person) != ["phone"] for person in told["people"]):
        raise NotImplementedError
    now = datetime.datetime.now(datetime.UTC).isoformat(timespec="microseconds")
    vcon = {"vcon": "0.4.0", "uuid": str(uuid.uuid4()), "created_at": now}
    vcon["parties"] = [{"tel": person["phone"]} for person in told["people"]]
    if "subject" in told:
        vcon["subject"] = told["subject"]
    return json.dumps(vcon)
"""
# The same, but it writes a subject that is no string.
MISBUILDS = BUILDS.replace('= told["subject"]', '= [told["subject"]]')
KEEPS = "\ndef roundtrip(data):\n    return data\n"
FORGETS = """
import json

def roundtrip(data):
    return json.dumps({name: value for name, value in json.loads(data).items() if name != "subject"})
"""
