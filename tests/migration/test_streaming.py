"""Large input, several cores, and files that stay what they are."""

import gzip
import json
import tracemalloc
import zipfile
from contextlib import redirect_stdout

import pytest

from conformance.migration import batches
from tests.legacy_documents import OLDEST, OLDEST_UPGRADED, dumped, text, vcon

OLD = dumped(OLDEST)
SIGNED = dumped({"payload": "e30", "signatures": []})


@pytest.mark.parametrize(("lines", "out"), [(420, "new"), (100, None)], ids=["100 MB", "standard output"])
def test_json_lines_take_little_memory(run, tmp_path, lines, out):
    line = dumped(vcon("0.0.1", dialog=[text(body="Hello " * 40_000)])) + b"\n"
    source, printed = tmp_path / "big.jsonl", tmp_path / "printed"
    with source.open("wb") as file:
        file.writelines([line] * lines)
    with printed.open("w") as file, redirect_stdout(file):
        tracemalloc.start()
        try:
            status, peak = run(source, "--jobs", 1, out=out).status, tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()
    result = tmp_path / out / source.name if out else printed
    assert (status, result.stat().st_size > lines * 240_000, peak < 15e6) == (0, True, True)
    source.unlink()
    result.unlink()


def test_workers_give_the_same_files_and_report_as_one_process(cli, write, tmp_path):
    numbered = [dumped(OLDEST | {"subject": str(number)}) for number in range(900)]
    write("in/a.jsonl.gz", gzip.compress(b"\n".join(numbered)))
    for number in range(30):
        write(f"in/b/{number:02}.vcon", SIGNED if number == 7 else numbered[number])
    write("in/c.json", dumped({"format": "vcon-conformance-baseline"}))
    found = []
    for jobs in (1, 2):
        done = cli("migrate", "in", "--out", jobs, "--jobs", jobs)
        assert (done.returncode, "a record of this suite" in done.stdout) == (2, True)
        out = tmp_path / str(jobs)
        found.append({path.relative_to(out).as_posix(): path.read_bytes() for path in out.rglob("*") if path.is_file()})
    assert (found[0] == found[1], len(found[0])) == (True, 31)
    lines = gzip.decompress(found[1]["a.jsonl.gz"]).splitlines()
    assert [json.loads(line)["subject"] for line in lines] == [str(number) for number in range(900)]


@pytest.mark.parametrize("small", [0, 1 << 20], ids=["streamed", "small"])
def test_a_file_with_refused_lines_is_not_written_and_each_is_named(run, write, tmp_path, monkeypatch, small):
    monkeypatch.setattr(batches, "_SMALL_BYTES", small)
    write("in/a.vcon", OLD)
    path = write("in/sub/b.jsonl", b"\n".join([OLD, OLD, SIGNED, OLD, b"{", OLD]))
    done = run("in", out="new")
    assert [each["source"].rpartition(".")[2] for each in done.report["documents"]] == ["vcon", "jsonl:3", "jsonl:5"]
    assert (done.status, "4 other documents" in done.stderr) == (2, True)
    assert {path.name for path in (tmp_path / "new").rglob("*")} == {"a.vcon", "migration-report.json"}
    assert run(path).stdout == b""


def test_gzip_goes_by_the_content_and_not_by_the_name(run, write, tmp_path):
    packed, plain = write("packed.vcon", gzip.compress(OLD)), write("plain.vcon.gz", OLD)
    assert run(packed, plain, out="new").status == 0
    assert json.loads(gzip.decompress((tmp_path / "new/packed.vcon").read_bytes())) == OLDEST_UPGRADED
    assert json.loads((tmp_path / "new/plain.vcon.gz").read_bytes()) == OLDEST_UPGRADED
    assert json.loads(gzip.decompress(run(packed).stdout)) == OLDEST_UPGRADED


@pytest.mark.parametrize("name", ["calls.zip", "calls.vconz", "calls.vcon"])
def test_an_archive_is_refused_as_one(run, tmp_path, name):
    with zipfile.ZipFile(tmp_path / name, "w") as archive:
        for member in ("vcons/a.json", "vcons/b.json"):
            archive.writestr(member, OLD)
    done = run(name, out="new")
    assert (done.status, done.stderr.count(f"{name}: this is an archive, which is never")) == (2, 1)
    assert not (tmp_path / "new" / name).exists()


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_wrapper_is_never_rewritten_as_its_vcons(run, write, tmp_path, pack):
    path = write("list.json", pack(dumped({"total": 2, "vcons": [OLDEST, OLDEST]})))
    for done in (run(path), run(path, out="new")):
        assert (done.status, "a wrapper with a vCon at" in done.stderr, b'"uuid"' in done.stdout) == (2, True, False)
    assert not (tmp_path / "new/list.json").exists()


def test_the_terminal_output_is_short_however_much_is_wrong(run, write):
    path = write("a.jsonl", b"\n".join([SIGNED] * 300))
    done = run(path, write("b.jsonl", b"\n".join([dumped(vcon(uuid="x"))] * 300)), out="new")
    assert len(done.report["documents"]) == 600
    assert done.stdout.count(b"\n") + done.stderr.count("\n") < 25
    assert "290 more refused" in done.stderr
    flood = run(write("c.vcon", dumped(vcon(dialog=[text(parties=9)] * 300)))).stderr
    assert (flood.count("\n") < 10, "297 more of dialog.parties.range" in flood) == (True, True)
