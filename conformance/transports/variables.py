"""Filling in a manifest's `${VARIABLE}` and `{placeholder}`."""

import os
import re
from collections.abc import Callable, Mapping

from conformance.transports.redaction import Secrets
from conformance.util.errors import SetupError

_SLOT = re.compile(r"\$\{(?P<variable>\w+)(?::-(?P<default>[^}]*))?\}|\{(?P<place>\w+)\}")
_SECRET_NAME = re.compile("auth|key|token|secret|password|cookie", re.IGNORECASE)


class Variables:
    """Remembers which of the values that it filled in have to stay out of logs."""

    def __init__(self, owner: str) -> None:
        self._owner = owner
        self.secrets = Secrets()

    def fill(
        self, template: str, places: Mapping[str, str], secret: bool = False, escape: Callable[[str], str] = str
    ) -> str:
        """One pass, so that a value is never taken for a template."""

        def value_of(slot: re.Match[str]) -> str:
            if slot["place"]:
                return escape(places[slot["place"]]) if slot["place"] in places else slot[0]
            # A key that was read from a file often ends in a line break.
            if value := os.environ.get(slot["variable"], "").strip():
                if secret or _SECRET_NAME.search(slot["variable"]):
                    self.secrets.add(value)
                return escape(value)
            if slot["default"] is None:
                raise SetupError(f"{self._owner} needs the environment variable {slot['variable']}")
            return escape(slot["default"])

        return _SLOT.sub(value_of, template)

    def fill_table(self, table: Mapping[str, str], places: Mapping[str, str]) -> dict[str, str]:
        """Headers, a query or an environment. A key is secret even where the manifest spells it out."""
        filled = {name: self.fill(template, places, secret=True) for name, template in table.items()}
        for name, value in filled.items():
            if _SECRET_NAME.search(name) and not _SLOT.search(table[name]):
                self.secrets.add(value.rpartition(" ")[2])
        return filled
