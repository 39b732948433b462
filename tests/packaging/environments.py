"""Python environments like those of the suite's users."""

import json
import subprocess
import sys
from pathlib import Path

from uv import find_uv_bin

ROOT = Path(__file__).parents[2]
# This pyOpenSSL takes no cryptography after 46.
CRYPTOGRAPHY_USER = ("cryptography==46.0.3", "pyopenssl==25.3.0", "requests==2.33.0", "pytest==8.0.2")


def uv(*arguments):
    line = [find_uv_bin(), "--quiet", "--no-python-downloads", *map(str, arguments)]
    return subprocess.run(line, check=True, stdout=subprocess.PIPE, text=True).stdout


def environment_with(folder, *packages):
    """Makes an environment and returns its Python."""
    uv("venv", "--python", sys.executable, folder)
    uv("pip", "install", "--python", folder, *packages)
    return folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def versions_in(python):
    return {
        each["name"]: each["version"] for each in json.loads(uv("pip", "list", "--python", python, "--format=json"))
    }
