"""Defaults, tags, extensions and escaping in `build` and `append`, and shims that know fewer words."""

import json
import os
import re

import pytest

from adapters.reference import building
from conformance.drafts.model import Anything, Choice, Text, leaves
from conformance.util import pointers
from conformance.vectors.sets import golden_set
from tests.judge.test_append import processor, reference
from tests.judge.test_build import DRAFT, drop, examine_builder
from tests.miniatures import examine
from vectors.source.core04.build_tasks import pointer_in_vcon

VECTORS = golden_set("core-04")
FIRST_WORDS = {"format", "version", "people", "exchanges", "files", "analyses", "subject", "created", "host", "saved"}


def writer(result):
    return next(each.verdict for each in result.roles if each.role == "writer")


def no_default(part, word, array, name):
    """A builder that writes the parameter only when it is told."""

    def change(document, story):
        for told, written in zip(story[part], document.get(array, ()), strict=False):
            if word not in told | told.get("content", {}):
                written.pop(name, None)

    return change


def no_default_encoding(document, story):
    if "terse" in story:
        drop("dialog attachment analysis", "encoding")(document, story)


@pytest.mark.parametrize(
    ("change", "rule"),
    [
        (no_default("files", "at", "attachments", "start"), "attachment.start.required"),
        (no_default("files", "from", "attachments", "party"), "attachment.party.required"),
        (no_default("files", "during", "attachments", "dialog"), "attachment.dialog.required"),
        (no_default("exchanges", "media_type", "dialog", "mediatype"), "dialog.mediatype.required"),
        (no_default_encoding, "content.encoding.required"),
    ],
)
def test_a_default_that_writes_an_invalid_vcon_fails_the_writer(change, rule):
    result = examine_builder(change)

    assert [(gap.rules, gap.severity) for gap in result.gaps] == [((rule,), "error")]
    assert writer(result) == "failed"


@pytest.mark.parametrize("objection", [NotImplementedError, ValueError, TypeError])
def test_a_library_that_demands_every_value_and_has_no_tags_earns_the_role(objection):
    free = {VECTORS.data[each.id] for each in VECTORS.vectors.values() if re.match(r"build\.default", each.id)}

    def build(scenario, draft):
        if "tags" in json.loads(scenario):
            raise NotImplementedError
        if scenario in free:
            raise objection
        return building.build(scenario, draft)

    result = examine(build=build)

    assert len(free) > 10
    assert (result.gaps, writer(result)) == ([], "earned")


@pytest.mark.parametrize("objection", [None, ValueError, KeyError])
def test_a_shim_that_knows_only_the_first_words_is_not_accused(objection):
    def build(scenario, draft):
        story = json.loads(scenario)
        story["exchanges"] = [
            each for each in story["exchanges"] if "media_type" in each.get("content", ["media_type"])
        ]
        if objection and story.keys() - FIRST_WORDS:
            raise objection
        return building.build(json.dumps({word: story[word] for word in story.keys() & FIRST_WORDS}).encode(), draft)

    result = examine(build=build)

    assert (result.gaps, result.conforms, writer(result)) == ([], True, "incomplete")


def in_tags(change):
    def apply(document, story):
        if "tags" in story:
            change(document["attachments"][-1])

    return apply


def undeclared(document, story):
    if "extensions" not in story:
        document.pop("extensions", None)


@pytest.mark.parametrize(
    ("change", "section", "severity"),
    [
        (in_tags(lambda tags: tags.pop("start")), "4.4.2", "error"),
        (in_tags(lambda tags: tags.update(body=tags["body"][:1])), "4.1.13", "warning"),
        (drop("vcon", "critical"), "4.1.4", "error"),
        (undeclared, "4.1.3", "warning"),
    ],
)
def test_a_fault_in_tags_or_extensions_is_one_gap(change, section, severity):
    assert [(gap.section, gap.severity) for gap in examine_builder(change).gaps] == [(section, severity)]


def test_a_crash_on_tagging_a_loaded_vcon_is_an_error():
    def change(document, story):
        assert not ("tags" in story and "saved" in story)

    assert [(gap.kind, gap.vectors) for gap in examine_builder(change).gaps] == [("crash", ("build.tag.later",))]


def test_a_wrong_channel_in_a_change_of_contributors_is_an_error():
    def build(scenario, draft):
        return building.build(scenario, draft).replace(b'"channel": 1', b'"channel": 0')

    assert [(gap.section, gap.severity) for gap in examine("core-05", build=build).gaps] == [("4.3.6", "error")]


def strings_in(value, pointer=""):
    if isinstance(value, str):
        yield pointer, value
    elif isinstance(value, dict | list):
        for key, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield from strings_in(member, pointer if pointer.endswith("/json") else f"{pointer}/{key}")


def takes_any_text(in_story):
    parameter = DRAFT.locate(pointer_in_vcon(in_story)).parameter
    kinds = leaves(parameter.kind) if parameter and not in_story.endswith(("/hex", "/country")) else ()
    return in_story.startswith("/tags/") or any(
        isinstance(kind, Anything)
        or (isinstance(kind, Text) and not kind.syntax)
        or (isinstance(kind, Choice) and not kind.syntax and not kind.closed)
        for kind in kinds
    )


@pytest.mark.parametrize("operation", ["build", "append"])
def test_every_string_that_takes_any_text_has_some_that_needs_escaping(operation):
    tasks = [
        each.arguments["addition"] if operation == "append" else json.loads(vectors.data[each.id])
        for vectors in (VECTORS, golden_set("tags"))
        for each in vectors.vectors.values()
        if operation in each.operations
    ]
    told = {(pointers.generalise(at), text) for task in tasks for at, text in strings_in(task) if takes_any_text(at)}
    classes = ('"', r"\\", "\x01", "\n", "[\U00010000-\U0010ffff]")

    escaped = {at for at, text in told if all(re.search(each, text) for each in classes)}

    assert escaped == {at for at, _ in told}
    assert {"/people/*/name", "/files/*/content/name", "/analyses/*/content/json", "/tags/*/value"} <= escaped


def unescaped(operation, *names):
    """The reference, writing the values of these parameters as they are."""
    pattern = re.compile(rf'("(?:{"|".join(names)})": )("(?:[^"\\]|\\.)*")')

    def call(document, **arguments):
        text = getattr(reference, operation)(document, **arguments).decode()
        return pattern.sub(lambda found: f'{found[1]}"{json.loads(found[2])}"', text)

    return call


@pytest.mark.parametrize(("name", "pointer"), [("name", "/parties/*/name"), ("vendor", "/analysis/*/vendor")])
def test_a_parameter_that_is_not_escaped_is_named_by_one_gap_in_both_operations(name, pointer):
    (gap,) = examine(build=unescaped("build", name), append=unescaped("append", name)).gaps

    assert (gap.pointer, gap.severity) == (pointer, "error")
    assert name in gap.message
    assert {place.operation for place in gap.places} == {"build", "append"}


def test_a_writer_that_escapes_no_name_has_one_gap_that_lists_them():
    (gap,) = examine(build=unescaped("build", "name", "subject", "filename")).gaps

    assert all(each in gap.message for each in ("/subject", "/parties/*/name", "/attachments/*/filename"))


def test_a_parameter_that_is_lost_when_it_is_added_and_when_it_is_loaded_is_one_gap():
    lose = drop("party", "civicaddress")
    append = processor(lambda output, sent, array: lose(output, None))

    def build(scenario, draft):
        lose(document := json.loads(building.build(scenario, draft)), None)
        return json.dumps(document)

    (gap,) = examine(build=build, append=append).gaps

    assert {"build.person.address", "append.party.address", "append.intact.address"} <= set(gap.vectors)


def test_parameters_that_are_nested_in_an_unknown_one_are_called_moved():
    def nest(document, story):
        for dialog in (each for each in document.get("dialog", ()) if each["type"] == "transfer"):
            dialog["transfer"] = {name: dialog.pop(name) for name in list(dialog) if name not in ("type", "start")}

    assert [gap.message for gap in examine_builder(nest).gaps] == [
        'moves dialog.transferee into the unknown "transfer"'
    ]


@pytest.mark.field
@pytest.mark.parametrize(
    ("adapter", "vector", "rules"),
    [
        (
            "vcon-js",
            "build.default.file.bare",
            {f"attachment.{name}.required" for name in ("start", "party", "dialog")},
        ),
        ("vcon-js", "build.default.encoding.transcript", {"content.encoding.required"}),
        ("vcon-lib-0.9.6", "build.tag", {"attachment.start.required", "attachment.mediatype.required"}),
        ("pydantic-vcon", "build.tag", {"attachment.start.required", "attachment.party.required"}),
    ],
)
def test_a_real_library_writes_an_invalid_vcon_by_default(cli, tmp_path, adapter, vector, rules):
    if adapter == "vcon-js" and "VCON_JS" not in os.environ:
        pytest.skip("VCON_JS does not name a copy of vcon-js")

    assert cli("run", adapter, "--operation", "build", "--vector", vector, "--out", "out").returncode == 1

    (result,) = json.loads((tmp_path / "out/summary.json").read_text())["implementations"]
    assert rules <= {rule for gap in result["gaps"] if gap["severity"] == "error" for rule in gap["rules"]}
