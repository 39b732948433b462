"""Reading and writing a file of changes. Whether the changes fit their base is for `deltas` to say."""

import json
import re
from typing import Any

import msgspec
from msgspec.structs import fields

from conformance.drafts.changes import VERBS, ChangeFile, Delta, subject_of, verb_of
from conformance.util import limits
from conformance.util.errors import SetupError
from conformance.util.text import did_you_mean, printable, quote, shorten
from conformance.util.toml import STRING, check_key, check_version, parse_toml, wrong_values

FORMAT_VERSION = 1
_TOP_LEVEL: dict[str, type] = {"name": str, "base": str, "syntax": str, "format_version": int, "change": list}
_NAME = re.compile(r"[a-z0-9](?:[a-z0-9._-]{0,78}[a-z0-9])?")
_LABEL = re.compile(r"[0-9A-Za-z][0-9A-Za-z.+_-]{0,39}")
# What each key takes, where that is not a string.
_TAKES = {
    **dict.fromkeys(("optional", "may_be_empty", "by_type", "open_variants"), "true or false"),
    **dict.fromkeys(("on", "values", "targets"), 'a list of strings, such as ["a", "b"]'),
    "range": "the least and the greatest number, such as [1, 99]",
    "legacy_names": 'pairs of an old name and a new one, such as [["old", "new"]]',
    "listed": '"closed", "open" or "extensible"',
    "severity": '"error" for a MUST, "warning" for a SHOULD, "note" or "off"',
    "format_version": "a number",
    "change": "tables, each headed [[change]]",
}
# Words that an editor may try, each with the verb that does it.
_SYNONYMS = {
    "optional": "allow",
    "mandatory": "require",
    "delete": "remove",
    "drop": "remove",
    "deprecate": "discourage",
}


class ChangeMistake(SetupError):
    """A mistake in one change. `cause` is the message without the change's number and subject."""

    number, cause = 0, ""


def parse_changes(data: bytes, where: object) -> ChangeFile:
    """Raises SetupError with a message that starts with `where`, and names the change and the cause."""
    try:
        return from_table(parse_toml(data, "a file of changes"))
    except SetupError as error:
        raise type(error)(f"{where}: {error}") from None


def mistake_in(number: int, verb: str, subject: object, cause: object) -> SetupError:
    """The error for a mistake in one change. They are counted from 1."""
    mistake = ChangeMistake(printable(f"change {number} ({verb} {shorten(str(subject), 60)}): {cause}"))
    mistake.number, mistake.cause = number, str(cause)
    return mistake


def from_table(table: dict[str, Any]) -> ChangeFile:
    check_version(table, FORMAT_VERSION)
    if "token" in table:
        raise SetupError("this is an extension's file; give it with --extension, and its name with --draft")
    for key, value in table.items():
        if key in VERBS:
            raise SetupError(f"{key} stands outside any change; put a line [[change]] above it")
        check_key(key, _TOP_LEVEL)
        if type(value) is not _TOP_LEVEL[key] or (key == "change" and set(map(type, table[key])) - {dict}):
            raise SetupError(f"{key} takes {_TAKES.get(key, STRING)}")
    for key, example in (("name", "core-06"), ("base", "core-05")):
        if key not in table:
            raise SetupError(f'{key} is missing; write {key} = "{example}" or the like above the first change')
    name, syntax, entries = table["name"].lower(), table.get("syntax"), table.get("change", [])
    if not _NAME.fullmatch(name) or name.endswith(".toml"):
        raise SetupError(f'{quote(name)} is no name for a revision; use letters, digits, "-" and ".", as in core-06')
    if syntax is not None and not _LABEL.fullmatch(syntax):
        raise SetupError(f'the syntax {quote(syntax)} is no label; write one like "0.6.0"')
    if len(entries) > limits.CHANGES:
        raise SetupError(f"there are more changes than the limit of {limits.CHANGES}")
    return ChangeFile(name, table["base"], syntax, tuple(_change(*each) for each in enumerate(entries, 1)))


def _change(number: int, entry: dict[str, Any]) -> Delta:
    verbs = [key for key in entry if key in VERBS]
    if len(verbs) > 1:
        cause = f"it also has {verbs[1]}; give each change a line [[change]] of its own"
        raise mistake_in(number, verbs[0], entry[verbs[0]], cause)
    if not verbs:
        hints = (did_you_mean(_SYNONYMS.get(key, key), VERBS) for key in entry if entry[key] not in (True, False))
        hint = next(filter(None, hints), f"; start it with one of {', '.join(VERBS)}")
        key, value = next(iter(entry.items()), ("", "empty"))
        raise mistake_in(number, key, value, f"it does not say what to do{hint}")
    try:
        return _record(verbs[0], entry)
    except SetupError as error:
        raise mistake_in(number, verbs[0], entry[verbs[0]], error) from None


def _record(verb: str, entry: dict[str, Any]) -> Delta:
    record, given = VERBS[verb]
    first, *others = record.__struct_fields__
    names = {verb: first} | {name: name for name in others if name not in given}
    for key in entry:
        if key in ("name", "base", "syntax", "format_version"):
            raise SetupError(f"{key} belongs at the top of the file, above the first change")
        check_key(key, names)
    # These two keys take one of a few words, in any letter case.
    entry = {key: str(value).lower() if key in ("listed", "severity") else value for key, value in entry.items()}
    try:
        return msgspec.convert({names[key]: value for key, value in entry.items()} | given, record)
    except msgspec.ValidationError:
        raise SetupError(next(wrong_values(record, entry, _TAKES, names))) from None


def format_changes(file: ChangeFile) -> str:
    """The text of the file, which `parse_changes` reads back as the same records."""
    head = {"format_version": FORMAT_VERSION, "name": file.name, "base": file.base, "syntax": file.syntax}
    return "\n".join((_lines(head), *map(format_change, file.changes)))


def format_change(change: Delta) -> str:
    verb = verb_of(change)
    # `optional` is always written, since a reader may not know its default.
    rest = {
        field.name: value
        for field in fields(change)[1:]
        if field.name not in VERBS[verb][1]
        and ((value := getattr(change, field.name)) != field.default or field.name == "optional")
    }
    return f"[[change]]\n{_lines({verb: subject_of(change), **rest})}"


def _lines(table: dict[str, Any]) -> str:
    # JSON writes strings, numbers, truth values and lists as TOML does, but leaves the character DEL bare.
    texts = {key: json.dumps(value, ensure_ascii=False) for key, value in table.items() if value is not None}
    return "".join(f"{key} = {text}\n" for key, text in texts.items()).replace("\x7f", "\\u007f")
