"""Filling in a manifest's `${VARIABLE}` and `{placeholder}`."""

import os
import re
from collections.abc import Callable, Mapping

_SLOT = re.compile(r"\$\{(?P<variable>\w+)(?::-(?P<default>[^}]*))?\}|\{(?P<place>\w+)\}")


def value_of(variable: str) -> str:
    """The value without the line break that ends a key read from a file. Empty if the variable is not set."""
    return os.environ.get(variable, "").strip()


def variables_in(template: str, needed_only: bool = False) -> list[str]:
    """The names of the variables. Those with a default are not needed."""
    slots = (slot for slot in _SLOT.finditer(template) if slot["variable"])
    return [slot["variable"] for slot in slots if slot["default"] is None or not needed_only]


def fill(template: str, places: Mapping[str, str] = {}, escape: Callable[[str], str] = str) -> str:
    """Fill every slot in one pass, so that a value is never taken for a template."""

    def filled(slot: re.Match[str]) -> str:
        if slot["place"]:
            return escape(places[slot["place"]]) if slot["place"] in places else slot[0]
        return escape(value_of(slot["variable"]) or slot["default"] or "")

    return _SLOT.sub(filled, template)


def fill_table(table: Mapping[str, str], places: Mapping[str, str] = {}) -> dict[str, str]:
    return {name: fill(template, places) for name, template in table.items()}
