"""Reading the manual's pages and doing what they say. The words after a block's opening fence tell how.

sh                  Each line is a command, which has to exit with 0.
sh status=1,0       These are the exit statuses of the commands.
sh clone            The commands need a clone of the repository, and test_clone.py runs them.
text output         The last command printed these lines. `...` stands for any rest of a line.
LANGUAGE file=PATH  The reader saves this file.
diff file=PATH      The reader edits this file.
toml manifest       This is a whole manifest of a server that only the reader has.
"""

import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
MANUAL = sorted([ROOT / "README.md", *ROOT.glob("docs/**/*.md")])
BLOCK = re.compile(r"^```([^\n]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


class Block(NamedTuple):
    language: str
    words: dict[str, str]
    text: str

    def commands(self):
        """Each command with the status that it has to exit with."""
        lines = self.text.replace("\\\n", " ").splitlines()
        statuses = map(int, self.words["status"].split(",")) if "status" in self.words else [0] * len(lines)
        return list(zip(lines, statuses, strict=True))


def blocks_of(page):
    found = ((info.split(), text) for info, text in BLOCK.findall(page.read_text("utf-8")))
    return [Block(info[0], dict(word.partition("=")[::2] for word in info[1:]), text) for info, text in found]


def prose_of(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def run_line(line, status, folder, python=sys.executable):
    """Runs a line as a reader does who has activated the environment of `python`, and returns what it printed."""
    path = os.pathsep.join((str(Path(python).parent), os.environ["PATH"]))
    environment = os.environ | {"PATH": path}
    done = subprocess.run(["bash", "-c", line], cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == status and "Traceback" not in done.stderr, f"{line}\n{done.stdout[-3000:]}{done.stderr}"
    return done.stdout


def assert_printed(block, output):
    remaining = iter(output.splitlines())
    for line in block.text.splitlines():
        start, dots, _ = line.partition("...")
        assert any(each.startswith(start) if dots else each == line for each in remaining), (
            f"{line}\nis not in\n{output}"
        )


def save(block, folder):
    file, text = folder / block.words["file"], block.text
    if block.language == "diff":
        old, new = ("".join(line[1:] for line in text.splitlines(True) if line[0] != sign) for sign in "+-")
        assert file.read_text("utf-8").count(old) == 1
        text = file.read_text("utf-8").replace(old, new)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, "utf-8")
