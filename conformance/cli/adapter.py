"""`adapter`: scaffold, check or list adapters."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from conformance.cli.options import add_python, add_timeout, python_of
from conformance.reports.style import Cell, Style
from conformance.runner.checkup import check_up
from conformance.transports import availability, protocol
from conformance.transports.discovery import MANIFEST, built_in, find_target, plug_in_names
from conformance.transports.scaffold import TEMPLATES, scaffold
from conformance.util.errors import SetupError
from conformance.util.shell import command_line

_MARKS: dict[str | None, Cell] = {
    None: ("ok", "good"),
    "library": ("library fault", "warning"),
    "adapter": ("BROKEN", "error"),
}


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    init = actions.add_parser("init", help="write an adapter that runs at once, for you to fill in")
    origins = f"a template ({', '.join(TEMPLATES)}), or a built-in adapter to copy"
    init.add_argument("origin", type=str.lower, choices=[*TEMPLATES, *built_in()], metavar="FROM", help=origins)
    init.add_argument("folder", type=Path, metavar="DIR")
    init.set_defaults(action=_init)
    check = actions.add_parser("check", help="tell a broken adapter (status 2) from one that works (status 0)")
    check.add_argument("adapter", metavar="ADAPTER", help="a name, a manifest or its folder")
    add_timeout(check)
    add_python(check)
    check.set_defaults(action=_check)
    actions.add_parser("list", help="show each adapter's claims, and what it lacks here").set_defaults(action=_list)
    actions.add_parser("schema", help="print the JSON Schema of the worker protocol").set_defaults(action=_schema)


def main(arguments: Namespace) -> int:
    status: int = arguments.action(arguments, Style(sys.stdout))
    return status


def _init(arguments: Namespace, style: Style) -> int:
    to_edit = scaffold(arguments.origin, arguments.folder)
    print(style(f"Wrote {arguments.folder}. Connect your implementation in {to_edit}, then:"))
    for command in ("adapter check", "run"):
        print(style(f"  vcon-conformance {command} {command_line([arguments.folder / MANIFEST])}"))
    return 0


def _check(arguments: Namespace, style: Style) -> int:
    culprits = set()
    python = python_of(arguments)
    for diagnosis in check_up(find_target(arguments.adapter, python), arguments.timeout):
        culprits.add(diagnosis.culprit)
        mark, colour = _MARKS[diagnosis.culprit] if diagnosis.is_tried else ("not tried", "warning")
        lines = diagnosis.finding.splitlines() + [f"Next: {diagnosis.remedy}."] * bool(diagnosis.remedy)
        print(f"{diagnosis.step:<11}{style(f'{mark:<15}', colour)}" + f"\n{'':26}".join(map(style, lines)), flush=True)
    if "adapter" in culprits:
        print("\nThe adapter is broken, so a run would say nothing about the library.")
        return 2
    print("\nThe adapter works" + (", and the library has faults." if "library" in culprits else "."))
    print(style(f"Next: vcon-conformance run {command_line((arguments.adapter, *python.options))}"))
    return 0


def _list(_: Namespace, style: Style) -> int:
    heading = ("adapter", "transport", "here", "drafts", "forms and extensions")
    print(*style.table("<<<<<", [heading, *map(_row, dict.fromkeys([*built_in(), *plug_in_names()]))]), sep="\n")
    return 0


def _row(name: str) -> tuple[str | Cell, ...]:
    try:
        target = find_target(name)
        manifest = target.manifest
        if missing := availability.lacks(manifest, target.folder):
            state = (f"lacks {', '.join(missing)}", "warning")
        elif availability.awaits_installation(manifest, target.folder):
            state = ("installs on first use", "note")
        else:
            state = ("ready", "good")
    except SetupError as error:
        return name, "", ("broken", "error"), "", str(error)
    claims = " ".join(manifest.drafts), " ".join((*manifest.forms, *manifest.extensions))
    return name, availability.transport_of(manifest), state, *claims


def _schema(_: Namespace, __: Style) -> int:
    print(json.dumps(protocol.schema(), indent=2))
    return 0
