"""One small draft of our own making, in the three formats."""

import json

VCON = {
    "vcon": "0.4.0",
    "uuid": "0195a1b2-c3d4-8e5f-832a-bc92ac6830cd",
    "created_at": "2025-03-04T10:30:00Z",
    "parties": [{"tel": "+15550100"}],
}
EXAMPLE = json.dumps(VCON, indent=2)

MARKDOWN = """\
---
docname: draft-ietf-vcon-vcon-core-04
normative:
  TEA: RFC2324
--- abstract

Nothing here MUST count.

--- middle

# Kettles

A kettle **MUST** be filled with cold water, e.g. from a tap, before a well-known
switch is pressed (see [Lids](#lids)).
It is loud.  Owners MAY hum along as in {{TEA}}.

<!-- A comment MUST NOT count. -->

## Lids

* lid: "String" (SHOULD be shut)
* spout: "String"

~~~
a diagram
~~~

--- back

# Examples

~~~
{::include example.json}
~~~

# Thanks
{:numbered="false"}
"""

XML = f"""\
<?xml version="1.0"?>
<!DOCTYPE rfc [<!ENTITY nbsp "&#160;">]>
<rfc docName="draft-ietf-vcon-vcon-core-04">
<front><abstract><t>Nothing here MUST count.</t></abstract></front>
<middle><section><name>Kettles</name>
<t>A kettle <bcp14>MUST</bcp14> be filled with cold water, e.g. from a tap, before a well-known
switch is pressed (see <xref target="lids">Lids</xref>). It is loud.
Owners <bcp14>MAY</bcp14> hum&nbsp;along as in <xref target="TEA"/>.</t>
<section anchor="lids"><name>Lids</name>
<ul><li>lid: "String" (SHOULD be shut)</li><li><t>spout: "String"</t></li></ul>
</section></section></middle>
<back><references><reference anchor="TEA"/></references>
<section><name>Examples</name><sourcecode><![CDATA[{EXAMPLE}]]></sourcecode></section></back></rfc>
"""

PAGE_BREAK = """

Nobody                   Expires 1 May 2027                     [Page 1]
\f
Internet-Draft                  Kettles                     January 2027

"""

TEXT = f"""\
                      draft-ietf-vcon-vcon-core-04

Abstract

   Nothing here MUST count.

1.  Kettles

   A kettle *MUST* be filled with cold water, e.g. from a tap, before a
{PAGE_BREAK}
   well-known switch is pressed (see Lids (Section 1.1)).  It is loud.
   Owners MAY hum along as in [TEA].

1.1.  Lids

   *  lid: "String" (SHOULD be shut)
   *  spout: "String"

Appendix A.  Examples

   {{
     "vcon": "0.4.0",
     "uuid": "0195a1b2-c3d4-8e5f-
{PAGE_BREAK}
       832a-bc92ac6830cd",
     "created_at": "2025-03-04T10:30:00Z",
{PAGE_BREAK}
     "parties": [{{"tel": "+15550100"}}]
   }}

   That was the example.
"""

FORMATS = {"draft.md": MARKDOWN, "draft.xml": XML, "draft.txt": TEXT}


def with_listing(listing):
    return MARKDOWN.replace("{::include example.json}", listing)


def manuscript(name, body):
    return f"---\ndocname: {name}\n--- middle\n\n{body}\n"


def fenced(value):
    return f"\n~~~\n{value if isinstance(value, str) else json.dumps(value, indent=2)}\n~~~\n"


def listed(report, *kinds):
    """What the findings of these kinds name: their lists, or else their rule."""
    found = (each for each in report["findings"] if each["kind"].startswith(kinds))
    return sorted(name for each in found for name in each["names"] or [each["rule"] or each["kind"]])
