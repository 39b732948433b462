"""Commands that are printed for the user to paste."""

import shlex
import sys

import pytest

from conformance.util.shell import command_line


def test_a_posix_shell_reads_the_words_back(monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    words = ["run", "my adapter.toml", "date.*", "it's", "$HOME", ""]
    assert shlex.split(command_line(words)) == words


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        ("--vector", "--vector"),
        (r"C:\calls\mine.toml", r"C:\calls\mine.toml"),
        (r"C:\My Calls\mine.toml", r'"C:\My Calls\mine.toml"'),
        ("C:\\My Calls\\", '"C:\\My Calls\\\\"'),
        ("date.*", '"date.*"'),
        ("a,b", '"a,b"'),
        ("a&b|c", '"a&b|c"'),
        ('say "a&b"', '"say ""a&b"""'),
        ("", '""'),
    ],
)
def test_windows_gets_double_quotes(monkeypatch, word, quoted):
    monkeypatch.setattr(sys, "platform", "win32")
    assert command_line([word]) == quoted
