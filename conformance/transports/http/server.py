"""A server that the run starts itself, on a free loopback port."""

import socket
import tempfile
from pathlib import Path

from conformance.transports.children import Child
from conformance.transports.http.tables import Server
from conformance.transports.variables import fill, fill_table


class LocalServer:
    def __init__(self, table: Server, folder: Path, places: dict[str, str], variables: dict[str, str]) -> None:
        self._variables = variables
        self._table = table
        self._folder = folder
        self._child: Child | None = None
        # The scratch folder outlasts a restart, as a database would.
        self._scratch = tempfile.TemporaryDirectory(prefix="vcon-conformance-", ignore_cleanup_errors=True)
        self.places = places | {"scratch": self._scratch.name}

    def start(self) -> None:
        self.stop()
        with socket.create_server(("127.0.0.1", 0)) as placeholder:
            self.places["port"] = str(placeholder.getsockname()[1])
        command = [fill(part, self.places) for part in self._table.command]
        environment = self._variables | fill_table(self._table.environment, self.places)
        self._child = Child(command, self._folder, environment, merged=True)

    def has_ended(self) -> bool:
        return self._child is None or self._child.wait(0)

    def last_words(self) -> str:
        """Stops it, and says how it ended and what it printed last."""
        assert self._child
        ending = self._child.ending() if self.has_ended() else "was stopped"
        self._child.kill()
        return f"it {ending}\n{self._child.stderr_tail.decode(errors='replace')}"

    def stop(self) -> None:
        if self._child:
            self._child.kill()
            self._child.close_pipes()

    def close(self) -> None:
        self.stop()
        self._scratch.cleanup()
