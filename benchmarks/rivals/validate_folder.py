"""What a user would write instead of `validate`: `python validate_folder.py LIBRARY SCHEMA FOLDER`."""

import json
import sys
from pathlib import Path

library, schema, folder = sys.argv[1], json.loads(Path(sys.argv[2]).read_bytes()), Path(sys.argv[3])
if library == "fastjsonschema":
    import fastjsonschema

    check, parse = fastjsonschema.compile(schema), json.loads
else:
    import jsonschema_rs
    import orjson

    check, parse = jsonschema_rs.validator_for(schema).validate, orjson.loads  # type: ignore[assignment]

for path in folder.rglob("*.json"):
    check(parse(path.read_bytes()))
