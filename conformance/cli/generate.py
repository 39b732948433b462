"""`generate`: a reproducible set of vectors."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from conformance.cli.options import count
from conformance.cli.progress import progress_bar
from conformance.drafts import DEFAULT_DRAFT
from conformance.generation.recipes import FORMS, Recipe, recipe_for
from conformance.generation.sets import generate, write_set
from conformance.util.errors import SetupError
from conformance.util.text import counted, printable, quote

# The size of a set is limited because it is held in memory, so as to be written whole or not at all.
_MOST = 200_000


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="for the documents and their manifest")
    parser.add_argument("--count", type=count, default=100, metavar="N", help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=0, metavar="S", help="default: %(default)s")
    parser.add_argument("--invalid", action="store_true", help="give each document one named fault")
    parser.add_argument("--draft", default=DEFAULT_DRAFT, help="default: %(default)s")
    add_recipe(parser)


def add_recipe(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("documents")
    group.add_argument("--form", type=str.lower, choices=FORMS, default=FORMS[0], help="default: %(default)s")
    group.add_argument("--bodies", type=Path, metavar="SCHEMA", help="a JSON Schema for attachment and analysis bodies")
    group.add_argument(
        "--parameters",
        action="append",
        default=[],
        metavar="OBJECT=SCHEMA",
        help="a JSON Schema for further parameters of an object, as in party=mine.json",
    )


def recipe_of(arguments: Namespace, draft: str) -> Recipe:
    if not arguments.bodies and not arguments.parameters:
        return recipe_for(draft, arguments.form)
    from conformance.vectors.schemas import Schema

    parameters = {}
    for text in arguments.parameters:
        name, _, path = text.partition("=")
        if not path or name in parameters:
            raise SetupError(f"--parameters {quote(text)}: name each object once, as in party=mine.json")
        parameters[name] = Schema.load(Path(path))
    return recipe_for(draft, arguments.form, arguments.bodies and Schema.load(arguments.bodies), parameters)


def main(arguments: Namespace) -> int:
    folder: Path = arguments.out
    if arguments.count > _MOST:
        raise SetupError(f"a set holds up to {_MOST:,} documents; make several with different seeds")
    if folder.exists() and not folder.is_dir():
        raise SetupError(f"{folder} is not a folder")
    recipe, entries = recipe_of(arguments, arguments.draft), []
    with progress_bar() as progress:
        for done, vectors in enumerate(generate(recipe, arguments.seed, arguments.count, arguments.invalid), 1):
            entries += vectors
            progress("generating", done, arguments.count)
    write_set(folder, recipe.draft.name, entries)
    what = counted(arguments.count, f"{'invalid' if arguments.invalid else 'valid'} {recipe.draft.name} document")
    print(printable(f"Wrote {what} to {folder}"))
    return 0
