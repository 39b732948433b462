"""Holds the place of your own command: `tool.py check FILE`, or the filters `print`, `ask QUESTION` and `add FILE`."""

import json
import sys

NO_CALL = 3

action, *arguments = sys.argv[1:]
with open(arguments[0], "rb") if action == "check" else sys.stdin.buffer as source:
    try:
        vcon = json.load(source)
    except ValueError as error:
        sys.exit(f"invalid: {error}")
if not isinstance(vcon, dict):
    sys.exit("invalid: a vCon is a JSON object")
if action == "ask":
    if arguments != ["uuid"]:
        sys.exit(NO_CALL)
    print(json.dumps(vcon["uuid"]))
elif action == "add":
    # This adds only a party with a number.
    with open(arguments[0], "rb") as source:
        people = json.load(source)["people"]
    if [list(person) for person in people] != [["phone"]]:
        sys.exit(NO_CALL)
    vcon.setdefault("parties", []).append({"tel": people[0]["phone"]})
    print(json.dumps(vcon))
else:
    print(json.dumps(vcon) if action == "print" else "valid")
