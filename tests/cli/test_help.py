"""The help of a command says how it ends."""

import pytest

from conformance.cli.main import main


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("report", "the exit status does not depend on it"),
        ("listen", "1 an error or no document with a verdict"),
        ("listen", "130"),
        ("interop", "Exit status: 1 if a scored cell failed"),
        ("spec coverage", "Exit status: 1 if a sentence is new"),
    ],
)
def test_the_help_gives_the_exit_status(capsys, monkeypatch, command, words):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    with pytest.raises(SystemExit):
        main([*command.split(), "--help"])
    assert words in " ".join(capsys.readouterr().out.split())
