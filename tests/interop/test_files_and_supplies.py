"""Teams that have only files, and what an organiser supplies."""

import base64
import json

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, load_pem_private_key

from conformance.interop.causes import to_do
from conformance.interop.files_only import read_vcons
from conformance.interop.grid import Grids
from conformance.interop.pages import entry_words
from conformance.interop.supplies import WORDS, objects_in, read_supplies
from conformance.util import bundled
from conformance.util.errors import SetupError
from conformance.vectors.sets import golden_set
from tests.interop.teams import KEEPS
from tests.interop.test_interop import participant, reference
from tests.miniatures import call
from tests.samples import data

SCENARIO = {
    "format": "vcon-conformance-scenario",
    "people": [{"phone": "+12025550100"}, {"phone": "+12025550101"}],
    "exchanges": [
        {
            "kind": "call",
            "at": "2025-04-18T14:04:28Z",
            "among": [0, 1],
            "content": {"media_type": "audio/x-wav", "file": "media/call.wav"},
        }
    ],
}
IMPORTS = """
from building import build
from protecting import decrypt, encrypt, sign, verify
from reading import roundtrip
"""
READER = {name: getattr(reference, name) for name in ("validate", "roundtrip", "read", "append", "verify", "decrypt")}


def pem_of(key):
    return key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())


def test_each_file_goes_to_the_grid_of_its_form_and_the_row_of_its_label(write, tmp_path):
    for name in ("base.text", "jws.text", "jwe.text"):
        write(f"ours/teams/{name}.vcon", data(name))
    write("ours/old.json", data("base.text", "0.0.2"))
    write("ours/wrong.vcon", json.dumps(json.loads(data("base.text")) | {"subject": 1}))
    write("ours/cut.vcon", data("base.text")[:50])
    cells = Grids([read_vcons(tmp_path / "ours"), participant("r", **READER)]).cells()
    shown = {(each.exchange, each.row): (each.state, each.passed, each.tried) for each in cells}
    assert {place: shown[place] for place in shown if place[0] not in ("read", "append")} == {
        ("build", "ours (0.0.2)"): ("no shared syntax", 0, 1),
        ("build", "ours (0.4.0)"): ("fails", 1, 3),
        ("sign", "ours"): ("works", 1, 1),
        ("encrypt", "ours"): ("works", 1, 1),
    }
    assert {(each.blame, each.tasks) for each in cells[1].problems} == {
        ("writer", ("wrong.vcon",)),
        ("writer", ("cut.vcon",)),
    }


def test_no_golden_vector_as_a_file_gets_a_sound_reader_blamed(write, tmp_path):
    vectors = golden_set("core-04")
    for name in sorted(name for name, each in vectors.vectors.items() if "validate" in each.operations)[::12]:
        write(f"ours/{name}.vcon", vectors.data[name])
    for path in (tmp_path / "ours").iterdir():
        if b"{" not in path.read_bytes()[:9]:
            path.unlink()
    cells = Grids([read_vcons(tmp_path / "ours"), participant("r", **READER)]).cells()
    blames = {each.blame for cell in cells for each in cell.problems}
    assert sum(cell.passed for cell in cells) > 100 and "writer" in blames and "reader" not in blames


def test_a_folder_that_is_handed_in_again_takes_back_what_it_no_longer_holds(cli, judged, write, shim):
    write("ours/a.vcon", data("base.text"))
    withdrawn = write("ours/b.vcon", data("base.minimal"))
    assert cli("interop", "--join", "event", "ours").returncode == 0
    withdrawn.unlink()
    cli("interop", "--join", "event", "ours")
    assert judged("event", shim(KEEPS))["cells"]["build", "ours", "mine"]["through"] == ["a.vcon"]


def test_a_link_among_the_files_is_not_followed(write, tmp_path):
    write("ours/a.vcon", data("base.text"))
    (tmp_path / "ours/more").symlink_to(write("private/b.vcon", data("base.text")).parent)
    with pytest.raises(SetupError, match="link"):
        read_vcons(tmp_path / "ours")


@pytest.fixture
def assets(write):
    write("assets/media/call.wav", b"RIFF\r\n\xff\x00")
    write("assets/Call.scenario", b"\xef\xbb\xbf" + json.dumps(SCENARIO).encode())
    for part in ("key", "chain"):
        pem = (bundled.PKI / f"direct.{part}.pem").read_bytes()
        write(f"assets/ours.{part}.pem", pem.replace(b"\n", b"\r\n"))


def test_the_organisers_scenarios_media_and_keys_reach_every_team(assets, cli, judged, write, tmp_path):
    assert cli("interop", "--join", "event", "--supply", "assets").returncode == 0
    write("team/shim.py", f"import sys\nsys.path.insert(0, {str(bundled.ADAPTERS / 'reference')!r})\n" + IMPORTS)
    manifest = 'name = "team"\ndrafts = ["core-04"]\n[python]\nsuite = true\n[import]\nfile = "shim.py"'
    event = judged("event", write("team/adapter.toml", manifest))
    through = {task for cell in event["cells"].values() for task in cell["through"] if task.startswith("supplied.")}
    assert through == {"supplied.call", "supplied.sign.ours", "supplied.encrypt.ours"}
    (name,) = (each["name"] for each in event["documents"] if each["task"] == "supplied.call")
    answers = json.loads((tmp_path / "judged/answers.json").read_bytes())["participants"][1]["answers"]
    assert json.loads(base64.b64decode(answers[name]["document"]))["dialog"][0]["body"] == "UklGRg0K_wA"


def test_the_files_that_are_used_and_ignored_are_listed(assets, write, tmp_path):
    write("assets/hack.key", "")
    told = []
    read_supplies(tmp_path / "assets", 60, told.append)
    assert told[0].endswith(": Call.scenario, media/call.wav, ours.chain.pem, ours.key.pem")
    assert told[1].startswith("Ignored") and ": hack.key. " in told[1]


def test_an_organiser_can_use_every_word_of_the_golden_scenarios():
    vectors = golden_set("core-05")
    scenarios = (json.loads(vectors.data[it.id]) for it in vectors.vectors.values() if "build" in it.operations)
    used = {(kind, word) for each in scenarios for kind, _, element in objects_in(each) for word in element}
    assert {word for kind, word in used if word not in WORDS[kind].split()} == {"example_word"}


def test_a_doubt_that_the_reader_takes_elsewhere_is_not_the_cause_of_a_refusal(write, tmp_path):
    """Each signature draws the same warning, and only the one with a self-signed certificate is refused."""

    def sign(document, **arguments):
        signed = json.loads(call(reference.sign, document, arguments))
        signed["signatures"][0]["header"]["typ"] = "JOSE+JSON"
        return json.dumps(signed).encode()

    def verify(document):
        if len(json.loads(document)["signatures"][0]["header"]["x5c"]) < 2:
            raise ValueError("no CA")
        return document

    key = load_pem_private_key(
        write("assets/own.key.pem", (bundled.PKI / "direct.key.pem").read_bytes()).read_bytes(), None
    )
    leaf = x509.load_pem_x509_certificate((bundled.PKI / "direct.chain.pem").read_bytes())
    own = x509.CertificateBuilder(
        leaf.subject, leaf.subject, key.public_key(), 1, leaf.not_valid_before_utc, leaf.not_valid_after_utc
    )
    write("assets/own.chain.pem", own.sign(key, SHA256()).public_bytes(Encoding.PEM))
    teams = [participant("w", ("0.0.2",), sign=sign), participant("r", ("0.0.2",), verify=verify)]
    entries = to_do(Grids(teams, read_supplies(tmp_path / "assets", 60, print)).cells())
    assert entry_words(entries[0]) == (
        "r (nobody's fault; written by w) §5.2: the reader does not take a signer's certificate that is self-signed,"
        " and need not"
    )


def test_an_expired_key_is_taken_and_no_verifier_is_blamed_for_refusing_it(write, tmp_path):
    for part in ("key", "chain"):
        write(f"assets/old.{part}.pem", (bundled.PKI / f"expired.{part}.pem").read_bytes())
    warnings = []
    organiser = read_supplies(tmp_path / "assets", 60, warnings.append)
    (cell,) = Grids([participant("team", sign=reference.sign, verify=reference.verify)], organiser).cells()
    assert "No verifier will be blamed" in warnings[0] and [(it.blame, it.tasks) for it in cell.problems] == [
        ("neither", ("supplied.sign.old",))
    ]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("Call.scenario", json.dumps(SCENARIO).replace("media/", "../secret/"), "not a file within its folder"),
        ("Call.scenario", json.dumps(SCENARIO).replace("[0, 1]", "[0, 7]"), "cannot build with call"),
        ("ours.key.pem", (bundled.PKI / "signer.key.pem").read_bytes(), "the reference cannot"),
        ("ours.chain.pem", "", "no certificate"),
        ("theirs.key.pem", "", "needs both"),
        ("Call.scenario", json.dumps(SCENARIO).replace("phone", "tel"), 'no member "tel" in /people/0'),
        ("Call.scenario", json.dumps(SCENARIO).replace("media_type", "mediatype"), "did you mean media_type?"),
        ("ours.key.pem", pem_of(ec.generate_private_key(ec.SECP256R1())), "give an RSA key"),
    ],
    ids=["outside", "index", "other key", "no chain", "half", "member", "inner member", "curve"],
)
def test_an_organisers_slip_is_refused_before_a_team_is_blamed_for_it(
    assets, cli, write, tmp_path, name, content, words
):
    write("secret/call.wav", "x")
    write(f"assets/{name}", content)
    done = cli("interop", "--join", "event", "--supply", "assets")
    assert done.returncode == 2 and words in done.stderr and not (tmp_path / "event").exists()


def test_json_that_was_never_meant_as_a_vcon_is_named_and_blames_nobody(judged, write, shim):
    write("ours/call.json", data("base.text"))
    write("ours/package.json", '{"name": "ours"}')
    event = judged("ours", shim("def roundtrip(data): return data", "r"))
    assert event["cells"]["build", "ours", "r"]["through"] == ["call.json"] and "package.json" in event["left_out"][0]
