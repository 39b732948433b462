"""Reading and writing files of changes, and the draft's notation for types."""

import pytest

from conformance.drafts import changes as records
from conformance.drafts import get_revision
from conformance.drafts.change_files import format_changes, parse_changes
from conformance.drafts.model import Presence
from conformance.drafts.notation import name_of, parse_type
from conformance.util.errors import SetupError

HEAD = 'name = "core-06"\nbase = "core-05"\n'


def test_what_is_written_is_read_back_however_it_is_saved():
    file = records.ChangeFile(
        "core-06",
        "core-05",
        "0.6.0",
        (
            records.AddObject("language", "4.9"),
            records.AlterObject("language", may_be_empty=False, legacy_names=(("lang", "tag"),)),
            records.AddParameter("language.tag", "String", values=('"\x7f\n\\', "é😀"), listed="open"),
            records.RetypeParameter("party.org", "UnsignedInt[]", values=(), range=(1, 9)),
            *(records.SetPresence("dialog.start", presence, ("text",)) for presence in Presence),
            records.RemoveParameter("party.did"),
            records.RenameParameter("party.dept", "department"),
            records.AddValue("party.type", "group"),
            records.RemoveValue("party.type", "bot"),
            records.RenumberSection("4.4.2", "4.4.3"),
            records.SetSeverity("party.type.enum", "off"),
        ),
    )
    assert set(map(records.verb_of, file.changes)) == set(records.VERBS)
    text = format_changes(file)
    assert (
        parse_changes(text.encode(), "f") == parse_changes(text.replace("\n", "\r\n").encode("utf-8-sig"), "f") == file
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('base = "core-05"', "name is missing"),
        (HEAD + "format_version = 2\nnew = 1", "format version 2 needs a later release"),
        (HEAD + "[[changes]]", 'unknown key "changes"; did you mean change?'),
        (HEAD + "[change]", "each headed [[change]]"),
        (HEAD + "syntax = 0.6", "syntax takes a string in quotes"),
        (HEAD + 'add = "a.b"', "put a line [[change]] above it"),
        (HEAD + "[[change]]\nadd = a.b", "line 4"),
        (
            HEAD + '[[change]]\nrenmae = "a.b"',
            "change 1 (renmae a.b): it does not say what to do; did you mean rename?",
        ),
        (HEAD + '[[change]]\noptional = "a.b"', "did you mean allow?"),
        (HEAD + '[[change]]\nadd = "a.b"\nremove = "a.c"', "it also has remove"),
        (HEAD + '[[change]]\nremove = "a.a"\n[[change]]\nadd = "a.b"', "change 2 (add a.b): type is missing"),
        (HEAD + '[[change]]\nadd = "a.b"\ntype = "*"\noptinal = true', "did you mean optional?"),
        (HEAD + '[[change]]\nadd = "a.b"\ntype = "*"\nsection = 4.2', "section takes a string in quotes"),
        (HEAD + '[[change]]\nrule = "a.b"\nseverity = "MUST"', '"error" for a MUST'),
        (HEAD + '[[change]]\nremove = "a.b"\nsyntax = "0.6.0"', "syntax belongs at the top"),
        (HEAD + '[[change]]\nremove = "a.b"\n' * 501, "limit of 500"),
        ('name = "../x"\nbase = "core-05"', "no name for a revision"),
    ],
    ids=lambda each: each[-30:],
)
def test_a_mistake_in_the_text_is_named(text, message):
    with pytest.raises(SetupError) as raised:
        parse_changes(text.encode(), "next.toml")
    assert str(raised.value).startswith("next.toml: ") and message in str(raised.value)


def test_types_are_read_as_the_draft_writes_them():
    draft = get_revision("core-04")
    dialog = draft.objects["dialog"].parameters
    written = r'"SessionId" | "SessionId\[\]" | ("SessionId" | "SessionId\[\]")\[\]'
    assert parse_type(written, draft.objects) == dialog["session_id"].kind
    assert parse_type('"UnsignedInt" | "UnsignedFloat"') == dialog["duration"].kind
    assert parse_type("Party_History[]", draft.objects) == dialog["party_history"].kind
    assert name_of(dialog["parties"].kind) == "UnsignedInt | (UnsignedInt | UnsignedInt[] | null)[]"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Strng[]", "did you mean String?"),
        ("Date | Mediatype", "cannot tell Date from Mediatype"),
        *((text, "is no type") for text in ("", "(String", "String |", "String[", "String Date", "null")),
        ("String" + "[]" * 5, "at most 4 deep"),
    ],
)
def test_a_mistake_in_a_type_is_named(text, message):
    with pytest.raises(SetupError) as raised:
        parse_type(text)
    assert message in str(raised.value)
