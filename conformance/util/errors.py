"""Faults of the run itself, as opposed to findings about a document or an implementation."""


class SetupError(Exception):
    """A usage or set-up fault. The message names the cause, and the command exits with status 2."""


class LimitError(SetupError):
    """Input beyond a stated limit, on which no verdict is given."""
