"""The prose against the IANA tables and the grammars, and printed examples against their files."""

import json

import pytest

from tests.editors.small_drafts import EXAMPLE, PAGE_BREAK, VCON, fenced, listed, manuscript

NAME = "draft-ietf-vcon-vcon-core-04"
PARTY = '# Party Object\n\n* tel: "String" (optional)\n* dept: "String" (optional)\n'
TABLES = {
    "draft.md": manuscript(
        NAME,
        f"{PARTY}\n# IANA Considerations\n\n## Party Object Parameter Names Registry\n\n"
        "| Parameter Name | Description |\n| --- | --- |\n| tel | a number |\n"
        "| spare | reserved |\n| shoe_size | feet |",
    ),
    "draft.xml": f"""<rfc docName="{NAME}"><middle><section><name>Party Object</name><ul>
<li>tel: "String" (optional)</li>
<li><t>dept: "String" (optional)</t></li></ul></section>
<section title="IANA Considerations"><section title="Party Object Parameter Names Registry"><table>
<thead><tr><th>Parameter Name</th><th>Description</th></tr></thead><tbody><tr><td>tel</td><td>a number</td></tr>
<tr><td>shoe_size</td><td>feet</td></tr></tbody></table></section></section></middle></rfc>""",
    "draft.txt": f"""   {NAME}

1.  Party Object

   *  tel: "String" (optional)

   *  dept: "String"
      (optional)

2.  IANA Considerations

2.1.  Party Object Parameter Names Registry

   +===========+=============+
   | Parameter | Description |
   | Name      |             |
   +===========+=============+
   | tel       | a number    |
   +-----------+-------------+{PAGE_BREAK}
   | shoe_si   | feet        |
   | ze        |             |
   +-----------+-------------+
""",
}


@pytest.mark.parametrize("name", TABLES)
def test_the_iana_tables_are_compared_in_each_format(checked, name):
    report, lines = checked(TABLES[name], name=name), TABLES[name].split("\n")
    found = {
        each["kind"]: (each["names"], lines[each["line"] - 1])
        for each in report["findings"]
        if each["severity"] == "error"
    }
    assert {kind: names for kind, (names, _) in found.items()} == {
        "iana.missing": ["party.dept"],
        "iana.extra": ["party.shoe_size"],
    }
    assert "dept" in found["iana.missing"][1] and "shoe_si" in found["iana.extra"][1]


def test_a_registry_of_values(checked):
    prose = '# Party Object\n\n* type: "String" (optional)\n\nIt is one of "person", "bot" or "organization".\n'
    table = "| Party Type Name | Description |\n| --- | --- |\n| person | a |\n| bot | b |\n| cat | c |"
    report = checked(manuscript(NAME, f"{prose}\n# IANA Considerations\n\n{table}"))
    assert (listed(report, "iana.missing"), listed(report, "iana.extra")) == (
        ["party.type.organization"],
        ["party.type.cat"],
    )


def test_the_names_of_the_grammars(checked, write):
    schema = {
        "properties": {"parties": {"items": {"$ref": "#/$defs/P"}}},
        "$defs": {"P": {"allOf": [{"properties": {"tel": {}, "fax": {}}}]}},
    }
    cddl = "vcon = { ? parties: [* party], * tstr => any }\n"
    cddl += 'party = { common, ; not: this\n ? "fax": tstr, * tstr => any }\ncommon = (? dept: tstr)'
    files = "--schema", write("s.json", json.dumps(schema)), "--cddl", write("g.cddl", cddl)
    report = checked(manuscript(NAME, PARTY), *files)
    found = {kind: listed(report, kind) for kind in ("schema.missing", "schema.extra", "cddl.missing", "cddl.extra")}
    assert found == {
        "schema.missing": ["party.dept"],
        "schema.extra": ["party.fax"],
        "cddl.missing": ["party.tel"],
        "cddl.extra": ["party.fax"],
    }
    assert [each["line"] for each in report["findings"] if each["kind"] == "cddl.extra"] == [3]


@pytest.mark.parametrize(
    ("printed", "pointers"),
    [
        (EXAMPLE, []),
        (EXAMPLE.replace("50100", "5...").replace('"vcon": "0.4.0",', "..."), []),
        (EXAMPLE.replace("50100", "50101"), ["/parties/0/tel"]),
        (json.dumps(VCON | {"parties": []}), ["/parties/0"]),
    ],
)
@pytest.mark.parametrize("is_included", [False, True])
def test_an_example_is_compared_with_its_file(checked, write, printed, pointers, is_included):
    write("examples/call.vcon", json.dumps(VCON))
    write("examples/call.pp", printed)
    named = "It is at https://example.com/examples/call.vcon\n" + fenced(printed)
    report = checked(
        manuscript(NAME, "# Example\n\n" + (fenced("{::include examples/call.pp}") if is_included else named))
    )
    assert [each["pointer"] for each in report["findings"] if each["kind"] == "example.copy"] == pointers
