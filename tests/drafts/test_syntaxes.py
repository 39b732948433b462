"""The grammars of strings, in both directions. The values follow the RFCs that the drafts cite."""

import ipaddress
import json
import random
import re
from decimal import Decimal

import jsonschema_rs
import pytest
import regress

from conformance import validate
from conformance.drafts.syntaxes import SYNTAXES
from conformance.editors.schema.patterns import portable, whole
from conformance.util import base64url, uris
from conformance.util.dates import instant, is_iso8601
from conformance.util.mediatypes import MEDIATYPE
from conformance.vectors.sets import golden_set
from tests.samples import data, document


def passport(*parts):
    return ".".join(base64url.encode(part) for part in parts)


def values(text):
    """Values that are set apart by two spaces or a line break."""
    return re.split(r"\s{2,}|\n", text.strip())


GOOD = {
    "url": values("""
        https://a.invalid  HTTPS://A.invalid/  https://:pw@a.invalid/  https://a.invalid:/x  https://a.invalid?q=/?
        https://[2001:db8::7]:8443/a  https://[::ffff:192.0.2.1]/  https://[v1.x]/  https://a_b.invalid/%c3%A9;v=1#t=9
        https://a.invalid/a%20b.wav?x=1&y=a+b  https://192.0.2.1//a/../(b)!$'*,@
    """),
    "sip": values("""
        sip:desk@pbx.invalid  SIPS:pbx.invalid.:5061  sip:a:secret@pbx.invalid;transport=tcp;lr  sip:a;day=2@pbx
        sip:+1-202-555-0100:1234@gw.invalid;user=phone  sip:%61%20b@192.0.2.4  sip:a@[2001:db8::10]:5070
        sip:pbx.invalid;method=REGISTER?to=a%40b.invalid&x=  sip:a?,/;;*:&it+is=1,(x)@pbx.invalid  tel:+12025550100
        urn:service:sos  isbn:2983792873  soap.beep://192.0.2.103:3002  http://[::1]/a
    """),
    "tel": values("""
        +12025550100  tel:+1-202-555-0100  TEL:+1(202)555.0100;EXT=12  +12025550100;isub=a/b;npdi;x-y=%20
        7042;phone-context=pbx.invalid  tel:555-0100;phone-context=+1-202  tel:%2367;phone-context=example.com
        *67#;ext=1;phone-context=pbx
    """),
    "mailto": values("""
        a@mail.invalid  mailto:a.b+c@mail.invalid  MAILTO:a@mail.invalid,b@mail.invalid?subject=x%20y&cc=
        mailto:?to=a@mail.invalid  mailto:%22not%40me%22@mail.invalid  a@mail.invalid?subject=x  "a b"@mail.invalid
        "Caller, Sample" <a@mail.invalid>  a@mail.invalid (Sample)  é@bücher.invalid  a@[192.0.2.1]  o'a@localhost
        mailto:a@%E7%B4%8D.invalid  mailto:a=b@mail.invalid
    """),
    "did": values("did:example:123  did:web:a.invalid%3A8443::b  did:example:123/p;a?q=1#key-1"),
    "stir": [passport(b'{"alg":"ES256"}', b'{"iat":1}', b"s"), passport(b"", b"", b"s")],
    "date": values("""
        2016-12-31T23:59:60Z  1990-12-31T15:59:60.5-08:00  2017-01-01T05:29:60+05:30  2015-06-30T23:59:60-00:00
        0000-02-29T00:00:00Z  9999-12-31T23:59:60Z  1937-01-01T12:00:27.87+00:20
    """),
    "mediatype": values(r"""
        text/plain  Text/X-{a}  application/vnd.a-b_c+json  3gpp/a  text/plain; charset=us-ascii (Plain text)
        text/plain (a (nested \) one)) ; charset = "a\"; b" ;x=y  text/plain;title*0*=us-ascii'en'a%20b
    """),
}
BAD = {
    "url": values(r"""
        http://a.invalid/  https:///a  https://u@/a  https://:443/  https:a.invalid  https://${HOST}/a
        https://a.invalid:port/  https://a.invalid/a\b  https://a.invalid/{id}  https://a.invalid/a b  https://a@b@c/
        https://a.invalid/100%  https://a.invalid/%zz  https://a.invalid/é  https://bücher.invalid/  https://[::1/
        https://[1::2::3]/  https://2001:db8::7/  https://a.invalid/#a#b  https://a.invalid/?a[]=1
    """),
    "sip": values("""
        pbx.invalid:5060  localhost:5060;lr  a@pbx.invalid  sip:alice@  sip:@pbx.invalid  sip:  sip:a@b@c  sip:a b@c
        <sip:a@pbx.invalid>  sip:a@pbx.invalid:port  sip:a@-pbx.invalid  sip:a@pbx..invalid  sip:a@192.0.2.256
        sip:a@2001:db8::10  sip:a%2@pbx.invalid  sip:a@pbx.invalid;  sip:a@pbx.invalid?x  sip:+12025550100  tel:x
        sip:a@pbx.1-a  other:  other:{a}
    """),
    "tel": values("""
        2025550100  +  +1 202 555 0100  +1-800-CALL  tel:+12025550100;  +12025550100;ext=a  +12025550100;a=%  ٢٠٢
        7042;phone-context=  7042;phone-context=a..b  --;phone-context=pbx  +12025550100;a_b  +12025550100;a=<b>
    """),
    "mailto": values("""
        caller  a@  @mail.invalid  a@b@c  a..b@mail.invalid  a.@mail.invalid  a@mail..invalid  a@b=c  a@[192.0.2.256]
        mailto:  mailto:?subject=a@b  mailto:a b@mail.invalid  mailto:100%@mail.invalid  mailto:a@b?subject
    """),
    "did": values("did:example  did:Example:1  did:example:1:  did:example:%1  did:example:1/{a}  did:example:1#a#b"),
    "stir": ["a.b.c", "..a", "..", passport(b"{}", b"{}", b"s"), passport(b'{"alg":"ES256"}', b"[]", b"s")],
    "date": values("""
        2025-03-04T10:30:60Z  2016-12-30T23:59:60Z  2016-12-31T23:58:60Z  2016-12-31T23:59:60+01:00
        2016-12-31T23:59:61Z  2025-03-04T24:00:00Z  1900-02-29T10:30:00Z
    """),
    "mediatype": [
        *values("""
            */*  audio/*  text/-a  text/plain;  text/plain; a  text/plain; a=  text/plain; a="b  text/plain (a
            text/plain; a=b,c  text /plain  tëxt/plain
        """),
        *("text/plain ", "a/" + "b" * 128, "text/plain;\na=b"),
    ],
}
WHOLE = {"url": uris.HTTPS, "sip": uris.ADDR_SPEC, "tel": uris.TEL, "did": uris.DID, "mediatype": MEDIATYPE}


def mutants(syntax, count=1500):
    rng, seeds = random.Random(syntax), GOOD[syntax] + BAD[syntax]
    for _ in range(count):
        seed, other = rng.choices(seeds, k=2)
        at, start = rng.randrange(len(seed) + 1), rng.randrange(len(other))
        yield seed[:at] + other[start : start + rng.randrange(3)] + seed[at + rng.randrange(3) :]


@pytest.mark.parametrize("syntax", GOOD)
def test_both_directions(syntax):
    accepts = SYNTAXES[syntax].accepts
    assert [value for value in GOOD[syntax] if not accepts(value)] == []
    assert [value for value in BAD[syntax] if accepts(value)] == []


@pytest.mark.parametrize("syntax", WHOLE)
def test_the_quick_test_and_the_schema_agree_with_the_grammar(syntax):
    ecma = regress.Regex(whole(portable(WHOLE[syntax]))["pattern"], "u")
    for value in (*GOOD[syntax], *BAD[syntax], *mutants(syntax)):
        is_good = bool(re.fullmatch(WHOLE[syntax], value, re.ASCII))
        assert is_good == bool(ecma.find(value)) and is_good >= bool(SYNTAXES[syntax].is_usual(value)), value


def test_urls_and_addresses_agree_with_other_readers():
    is_uri = jsonschema_rs.Draft202012Validator({"format": "uri"}, validate_formats=True).is_valid
    for value in mutants("url"):
        has_host = re.match(r"(?i)https://([^/?#@]*@|(?![^/?#]*@))[^/?#:]", value)
        assert SYNTAXES["url"].accepts(value) == bool(has_host and is_uri(value)), value
    rng = random.Random(0)
    for _ in range(1500):
        address = ":".join(
            rng.choices(["a", "a", "0db8", "", "1.2.3.4", "12345"], [9, 9, 9, 5, 2, 1], k=rng.randint(3, 9))
        )
        try:
            is_good = bool(ipaddress.IPv6Address(address).exploded)
        except ValueError:
            is_good = False
        assert SYNTAXES["url"].accepts(f"https://[{address}]/") == is_good, address


@pytest.mark.parametrize("syntax", GOOD)
def test_a_long_value_with_a_late_fault_gets_its_answer(syntax):
    """A pattern that backtracks would not finish."""
    for seed in GOOD[syntax][-2:]:
        for at in range(0, len(seed), 4):
            assert not SYNTAXES[syntax].accepts(seed[:at] + seed[at : at + 2] * 5000 + "\0\n@")


def test_findings_name_the_rule_and_the_cause():
    dialog = {"type": "recording", "start": "2025-03-04T10:30:60Z", "parties": [0], "mediatype": "*/*"}
    dialog |= {"url": "https://a.invalid/secret/{id}", "content_hash": "sha512-" + "A" * 86}
    report = validate(document(parties=[{"sip": "sip:alice@", "stir": "a.b.c"}], dialog=[dialog]))
    found = {finding.rule: finding for finding in report.findings}
    assert {each.rule for each in report.errors} == {"date.syntax", "mediatype.syntax", "url.https"}
    assert found["party.sip.syntax"].severity == found["party.stir.syntax"].severity == "warning"
    assert "second 60" in found["date.syntax"].message
    assert "%7B" in found["url.https"].message and "secret" not in found["url.https"].message


@pytest.mark.parametrize("mediatype", ["text/plain; charset=us-ascii (Plain text)", "text/plain (Plain text)"])
def test_a_comment_in_a_listed_media_type_is_no_finding(mediatype):
    value = json.loads(data("base.text"))
    value["dialog"][0]["mediatype"] = mediatype
    assert validate(value).findings == []


def test_iso_8601():
    good = values("""
        2025  2025-03  2025-W10  2025-03-04  20250304T103000Z  2025-063T10  2024-366  2020-W53-7T10:30+01  0000-01-01
        2025-03-04T10:30.5Z  2025-03-04T10,5  2025-03-04T24:00:00Z  2025-03-04 10:30:00+0100  2025-03-04T10:30:60
    """)
    bad = values("""
        202503  2025-13  2025-0304  2025-366  2025-000  2025-W53-1  2025-W10-8  2025-02-29  2025-03T10:30  2025-03-04T
        2025-03-04x10:30:00Z  2025-03-04T24:00:01Z  2025-03-04T24.5  2025-03-04T10:30:00.Z  2025-03-04T10:3000
        2025-03-04T10:30:00+01:00:30  2025-03-04T10:30:60Z  2025-03-04Z  ٢٠٢٥
    """)
    assert [each for each in good + GOOD["date"] if not is_iso8601(each)] == []
    assert [each for each in bad if is_iso8601(each)] == []


@pytest.mark.parametrize(
    ("time", "severities"), [("T10:30.5Z", ["warning"]), ("T24:00:00Z", ["warning"]), ("x10:30:00Z", ["error"])]
)
def test_the_timestamp_of_an_extension(time, severities):
    vectors = golden_set("lawful_basis")
    value = json.loads(vectors.data["lb.base"])
    value["attachments"][-1]["body"]["purpose_grants"][0]["granted_at"] = f"2025-03-04{time}"
    assert [each.severity for each in validate(value).findings if each.pointer.endswith("/granted_at")] == severities


def test_instants():
    assert instant("1970-01-01 01:00:00.25+01:00") == Decimal("0.25")
    assert instant("0001-01-01T00:00:00Z") - instant("0000-12-31T00:00:00Z") == 86400
    assert [instant(f"2025-02-{rest}Z") for rest in ("28T24:00:00", "28T10:30:61", "29T10:30:00")] == [None] * 3
