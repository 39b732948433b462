"""`spec`: tools for the editors of the draft."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from importlib import import_module
from typing import Any

# Each is a module spec_NAME with `configure(parser)` and `main(arguments)`.
ACTIONS = {
    "check": "check a draft's examples, JSON Schema and CDDL against its prose",
    "coverage": "show which of a draft's BCP 14 sentences are tested, and which have changed",
    "diff": "show what changes between two revisions",
    "report": "write an implementation report in the manner of RFC 7942",
    "schema": "print our own JSON Schema for a revision",
}


class _ActionParser(ArgumentParser):
    """Imports its action only when that is the one chosen."""

    def parse_known_args(self, *args: Any, **kwargs: Any) -> Any:
        module = import_module(f"{__name__}_{self.get_default('spec_action')}")
        module.configure(self)
        self.add_argument(
            "--extension",
            action="append",
            default=SUPPRESS,
            metavar="DIR",
            help="the folder of an extension of your own",
        )
        self.set_defaults(spec_main=module.main)
        return super().parse_known_args(*args, **kwargs)


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION", parser_class=_ActionParser)
    for name, purpose in ACTIONS.items():
        action = actions.add_parser(name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.")
        action.set_defaults(spec_action=name)


def main(arguments: Namespace) -> int:
    status: int = arguments.spec_main(arguments)
    return status
