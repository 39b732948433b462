"""The mutation benchmark, on a toy library that only hashes."""

import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("mutmut")

LIBRARY = """import base64, hashlib, logging


def token(data):
    logging.debug("hashing")
    digest = base64.urlsafe_b64encode(hashlib.sha512(data).digest())
    if data is None:
        return "nothing"
    return "sha512-" + digest.decode("ascii").rstrip("=")


def greet():
    return "hello"
"""
DATA = """package = "toy"
draws = [{ seed = 1, size = 3 }]
scope = { "__init__.py" = ["token"] }
set_aside = { "The same codec" = ["__init__.py:token:9:string.upper:2"] }
"""
LEFT_OUT = 'left_out = { "No vCon" = ["*:greet"] }\n'


def benchmark(folder, data, *arguments, library=LIBRARY):
    files = {
        "toy/__init__.py": library,
        "shim.py": "import toy\n\ndef hash(document):\n    return toy.token(document)\n",
        "adapter.toml": 'name = "toy"\ndrafts = ["core-04"]\nimport = { file = "shim.py" }\n',
        "data.toml": data,
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    command = [sys.executable, "-m", "benchmarks.mutation", folder, "--data", folder / "data.toml", *arguments]
    return subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)


def test_each_mutant_gets_its_fate_and_a_fresh_sample_has_none_of_an_earlier_one(tmp_path):
    outputs = [benchmark(tmp_path, DATA + LEFT_OUT, "--seed", seed).stdout for seed in "12"]

    first, second = (
        {line[10:].split()[0].removeprefix("__init__.py:"): line[:10].strip() for line in lines if "token:" in line}
        for lines in map(str.splitlines, outputs)
    )
    assert len(first) == 3 and first.keys().isdisjoint(second)
    fates = first | second
    assert {name: fate for name, fate in fates.items() if fate != "caught"} == {
        "token:8:string.wrap:1": "unreached",
        "token:8:string.upper:1": "unreached",
        "token:9:string.upper:2": "set aside",
        "token:9:string.wrap:3": "survived",
    }
    assert fates["token:9:string.upper:1"] == "caught"
    assert not any(name.startswith("token:5:") for name in fates)
    caught, scored = list(second.values()).count("caught"), sum(fate != "set aside" for fate in second.values())
    assert f"Caught {caught} of {scored}:" in outputs[1]
    assert (tmp_path / "toy/__init__.py").read_text() == LIBRARY


def test_a_line_is_put_down_to_the_vector_that_reaches_it(tmp_path):
    # Only an empty input reaches this line, and that is not the first vector to be sent.
    library = LIBRARY.replace('    logging.debug("hashing")', '    if not data:\n        data = b""')
    data = DATA.split("set_aside")[0].replace("size = 3", "size = 99") + "set_aside = {}\n"
    output = benchmark(tmp_path, data + LEFT_OUT, "--seed", "1", "--only", "*:token:6:*", library=library).stdout

    assert "caught    __init__.py:token:6:" in output and "survived" not in output


def test_a_function_cannot_be_left_out_without_a_reason(tmp_path):
    done = benchmark(tmp_path, DATA, "--seed", "1")

    assert done.returncode == 1
    assert "greet" in done.stderr
