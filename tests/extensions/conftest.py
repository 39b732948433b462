import json

import pytest

from conformance.extensions import discovery
from conformance.extensions.discovery import add_folders, get_draft

HEAD = 'format_version = 1\nname = "poll-00"\ntoken = "poll"\nbase = "core-04"\n'
ATTACHED = '[[data]]\non = "attachment"\npurpose = "poll"\nbody = "poll.json"\n'


@pytest.fixture
def added(write, monkeypatch):
    """Adds an extension to this process for one test, and returns its draft."""
    monkeypatch.setattr(discovery, "_folders", [])

    def add(schema, text=HEAD + ATTACHED, name="poll-00", **files):
        for stem, content in {"poll": schema, **files}.items():
            write(f"{name}/{stem}.json", content if isinstance(content, bytes) else json.dumps(content))
        add_folders([str(write(f"{name}/extension.toml", text).parent)])
        return get_draft(name)

    yield add
    monkeypatch.undo()
    discovery.forget_extensions()
