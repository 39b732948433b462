"""Holds the place of your own command: `tool.py check FILE`, or `tool.py print` as a filter."""

import json
import sys

action, *files = sys.argv[1:]
with open(files[0], "rb") if files else sys.stdin.buffer as source:
    try:
        vcon = json.load(source)
    except ValueError as error:
        sys.exit(f"invalid: {error}")
if not isinstance(vcon, dict):
    sys.exit("invalid: a vCon is a JSON object")
print(json.dumps(vcon) if action == "print" else "valid")
