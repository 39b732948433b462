"""vcon-lib (PyPI `vcon`) through its public calls."""

from vcon import Vcon


def validate(document: bytes) -> None:
    valid, errors = Vcon.validate_json(document.decode())
    if not valid:
        raise ValueError("; ".join(errors))


def roundtrip(document: bytes) -> str:
    return Vcon.build_from_json(document.decode()).to_json()
