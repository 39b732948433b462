"""What a user would write instead of `validate --format summary`: `python list_errors.py SCHEMA FOLDER`."""

import sys
from collections import Counter
from pathlib import Path

import jsonschema_rs
import orjson

validator = jsonschema_rs.validator_for(orjson.loads(Path(sys.argv[1]).read_bytes()))
errors: Counter[tuple[str | int, ...]] = Counter()
for path in filter(Path.is_file, Path(sys.argv[2]).rglob("*")):
    try:
        errors.update(tuple(error.schema_path) for error in validator.iter_errors(orjson.loads(path.read_bytes())))
    except orjson.JSONDecodeError:
        errors["not JSON",] += 1

for place, count in errors.most_common():
    print(count, "/".join(map(str, place)))
