"""What an implementation can be asked to do. Each operation has one record here, and one check in judge/checks."""

from collections.abc import Mapping
from typing import Literal, NamedTuple, get_args

# The parts that an implementation can play. They are this suite's own, and docs/roles.md describes them.
Role = Literal[
    "reader", "writer", "processor", "store", "signer", "verifier", "encrypter", "decrypter", "redactor", "validator"
]
ROLES: tuple[Role, ...] = get_args(Role)


class Operation(NamedTuple):
    name: str
    # What is sent as the document, and what comes back. A verdict is a bare yes or no.
    takes: Literal["vcon", "scenario", "bytes"]
    gives: Literal["verdict", "vcon", "bytes"]
    # The role whose requirements its results are evidence for.
    role: Role
    # The parts of the vector's test identity that go with the call, as PEM text.
    keys: tuple[str, ...] = ()
    # Whether passing it earns the role. Exactly one operation does so for each role.
    earns_role: bool = True
    # Whether an implementation can lack the means for one task and still offer the others.
    partly_offered: bool = False
    # Whether what it gives is a JSON value, so that a string in a server's envelope keeps its quotes.
    gives_json: bool = False
    # The argument that a Python shim's function has to take, if the name alone could be that of a helper.
    known_by: str | None = None
    # Whether it takes any vCon at all. The manifest's `forms` then says which are sent, and `fuzz` can drive it.
    general: bool = False
    # Whether it also gets each unsigned golden vector of a revision that has to be accepted, or refused by everyone.
    takes_all_valid: bool = False
    # Whether a vector that is turned away is sent again without what the general operations show to be the cause.
    looks_behind: bool = False
    # The arguments that go with every call, unless the vector gives other values.
    default_arguments: Mapping[str, str] = {}
    # Whether taking an invalid document is a fault. A reader that loads and saves one has done nothing wrong.
    must_notice_errors: bool = True
    # What it is there to refuse, as a `what.` code of judge.wording, if that is not an invalid document.
    refuses: str | None = None
    # Whether the output has to be in the input's syntax, which an implementation that migrates on load cannot give.
    keeps_syntax: bool = False
    # The operation that is called in its place when the implementation migrates on load.
    on_load: str | None = None
    # Whether the call needs the suite's HTTPS server, and so cannot be part of a task kit.
    needs_server: bool = False

    @property
    def takes_any_form(self) -> bool:
        """Whether it is the manifest's `forms` that says which forms it is sent."""
        return self.general or self.takes_all_valid


# Every argument that holds PEM text. `chain` is a list of it.
KEY_ARGUMENTS = ("key", "chain", "certificate", "anchor")

# In the order in which they are run and shown.
OPERATIONS = {
    operation.name: operation
    for operation in (
        Operation("validate", "vcon", "verdict", "validator", general=True),
        Operation("roundtrip", "vcon", "vcon", "store", general=True, must_notice_errors=False, keeps_syntax=True),
        Operation(
            "read",
            "vcon",
            "bytes",
            "reader",
            partly_offered=True,
            gives_json=True,
            known_by="question",
            takes_all_valid=True,
            looks_behind=True,
            default_arguments={"question": "uuid", "at": "", "name": "", "content": ""},
            must_notice_errors=False,
        ),
        Operation("build", "scenario", "vcon", "writer", partly_offered=True, keeps_syntax=True),
        Operation(
            "append",
            "vcon",
            "vcon",
            "processor",
            partly_offered=True,
            known_by="addition",
            keeps_syntax=True,
            looks_behind=True,
        ),
        Operation("migrate", "vcon", "vcon", "processor", earns_role=False, partly_offered=True, on_load="roundtrip"),
        Operation("sign", "vcon", "vcon", "signer", KEY_ARGUMENTS),
        Operation("verify", "vcon", "vcon", "verifier", ("certificate", "anchor")),
        Operation("encrypt", "vcon", "vcon", "encrypter", ("certificate",)),
        Operation("decrypt", "vcon", "vcon", "decrypter", ("key", "certificate", "anchor")),
        Operation("hash", "bytes", "bytes", "writer", earns_role=False),
        Operation("fetch", "vcon", "bytes", "reader", earns_role=False, partly_offered=True, needs_server=True),
        Operation(
            "amend",
            "vcon",
            "vcon",
            "processor",
            KEY_ARGUMENTS,
            earns_role=False,
            partly_offered=True,
            keeps_syntax=True,
        ),
        Operation("redact", "vcon", "vcon", "redactor", KEY_ARGUMENTS, partly_offered=True, keeps_syntax=True),
        Operation("extend", "vcon", "vcon", "processor", earns_role=False, partly_offered=True),
        Operation("permit", "vcon", "verdict", "reader", earns_role=False, partly_offered=True, refuses="unpermitted"),
    )
}

GENERAL = tuple(name for name, operation in OPERATIONS.items() if operation.general)
# The operations that open a signed or encrypted form.
OPENING = ("verify", "decrypt")
