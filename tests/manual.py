"""Runs the manual's examples as written. A `# comment` line in one is text that it must print."""

import os
import re
import subprocess

from tests.conftest import ROOT
from tests.service import serving


def run_examples(page, folder, programs):
    """`programs` is the `bin` folder of an installation."""
    blocks = re.findall(r"```(sh|python|r)\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert blocks
    (library := folder / "R").mkdir()
    env = os.environ | {
        "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}",
        "R_LIBS": str(library),
    }
    subprocess.run(["R", "CMD", "INSTALL", "-l", library, ROOT / "clients/r"], check=True)
    commands = {
        "sh": ["bash", "-eo", "pipefail", "-c"],
        "python": [programs / "python", "-c"],
        "r": ["Rscript", "-e"],
    }
    with serving(program=programs / "gek", cwd=folder) as (url, _):
        for language, code in blocks:
            code = code.replace("localhost:8000", url.removeprefix("http://"))
            done = subprocess.run(
                [*commands[language], code], cwd=folder, env=env, capture_output=True, text=True
            )
            assert done.returncode == 0, done.stderr
            for expected in re.findall(r"^# (.*)", code, re.MULTILINE):
                for part in expected.split("..."):
                    assert part.strip() in done.stdout + done.stderr
