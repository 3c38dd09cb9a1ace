"""gek installed outside its checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from tests.browser import browser, page, playwright, press  # noqa: F401
from tests.conftest import ROOT
from tests.corpus import SMALL
from tests.manual import run_examples
from tests.service import serving

pytestmark = pytest.mark.system
UV = Path(sys.executable).with_name("uv")


@pytest.mark.parametrize(
    ("platform", "pythons"),
    [
        ("aarch64-apple-darwin", "3.11 3.12 3.13 3.14"),
        ("x86_64-apple-darwin", "3.11 3.13"),
        ("aarch64-manylinux_2_28", "3.11 3.12 3.14"),  # Docker on a Mac.
        ("x86_64-manylinux_2_28", "3.11 3.12 3.14"),
    ],
)
def test_no_platform_needs_a_compiler(platform, pythons):
    """odfpy has no wheel, but is plain Python."""
    for python in pythons.split():
        done = subprocess.run(
            f"{UV} pip compile pyproject.toml -c constraints.txt --all-extras --only-binary :all: "
            f"--no-binary odfpy --python-platform {platform} --python-version {python}".split(),
            cwd=ROOT,
            env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0 and "\nnumba==" in done.stdout, done.stderr


def test_make_replaces_an_environment_whose_python_is_too_old(tmp_path):
    shutil.copy(ROOT / "Makefile", tmp_path)
    (python := tmp_path / ".venv/bin/python").parent.mkdir(parents=True)
    python.write_text("#!/bin/sh\nexit 1\n")
    python.chmod(0o755)
    (tmp_path / ".venv/pyvenv.cfg").write_text("version = 3.9.6\n")

    def make(*arguments):
        command = ["make", ".venv/bin/python", f"UV={UV}", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    refusal = make("PYTHON=false")
    assert refusal.returncode and refusal.stderr.startswith("gek needs Python 3.11 or later.")
    assert make(f"PYTHON={sys.executable}").returncode == 0
    assert subprocess.check_output([python, "-V"], text=True).split()[1] == sys.version.split()[0]
    (own := tmp_path / ".venv/own").touch()
    assert make().returncode == 0 and own.exists()


def install(*arguments):
    """torch is the CPU build that `make` would take."""
    links = os.environ.get("PIP_FIND_LINKS")
    command = [UV, "pip", "install", "-q", "--python", "env", "-c", ROOT / "constraints.txt"]
    cpu = ["--find-links", links] if links else ["--torch-backend", "cpu"]
    subprocess.run([*command, "--compile-bytecode", *cpu, *arguments], check=True)


def answers_without_the_text_extra(gek, page):
    subprocess.run(
        [gek, "load", "-", "--kb", "a", "--min-word-count", "1"], input=SMALL.encode(), check=True
    )
    with serving(program=gek) as (url, _):
        item = {"subject": "author", "verb": "began", "object": "book"}
        for kb in ("a", "starter"):
            answer = httpx.post(f"{url}/covert-event?kb={kb}", json=item).json()
            assert answer["covert_event"] == "write"
        page.goto(f"{url}/?kb=starter")
        page.get_by_label("Type a sentence").fill("subject,verb,object\nchef,cooked,meal")
        expect(page.get_by_role("heading", name="1 of 1 rows scored")).to_be_visible()
        press(page, "Try an example")
        expect(page.get_by_role("alert")).to_contain_text('pip install ".[text]"')
        page.goto(f"{url}/?kb=starter&view=comprehend")
        expect(page.get_by_role("img", name="SemComp")).to_be_visible()
        page.goto(f"{url}/docs")
        expect(page.get_by_text("/predictors")).to_be_visible()


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_tutorial_runs_beside_a_users_own_app_py(
    source, tmp_path, fresh_url, monkeypatch, page
):
    monkeypatch.chdir(tmp_path)
    for name in ("app", "loaders", "migrations"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('mine')")
    monkeypatch.setenv("GEK_DATABASE_URL", fresh_url)
    address, gek = f"git+file://{ROOT}", tmp_path / "env" / "bin" / "gek"
    subprocess.run([UV, "venv", "-q", "--python", sys.executable, "env"], check=True)
    if source == "wheel":
        subprocess.run([UV, "build", "-q", "--wheel", "-o", tmp_path, ROOT], check=True)
        install(f"gek @ {(address := next(tmp_path.glob('*.whl')).as_uri())}")
        answers_without_the_text_extra(gek, page)
    install(f"gek[text] @ {address}")
    run_examples("docs/tutorial.md", tmp_path, gek.parent)
