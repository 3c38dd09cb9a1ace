"""gek installed outside its checkout."""

import os
import shutil
import subprocess
import sys
from importlib.metadata import distributions
from pathlib import Path

import httpx
import pytest
from packaging.specifiers import SpecifierSet
from playwright.sync_api import expect

from tests.browser import browser, page, playwright, press  # noqa: F401
from tests.conftest import ROOT
from tests.corpus import SMALL
from tests.manual import run_examples
from tests.service import serving

pytestmark = pytest.mark.system
PYTHON = (ROOT / ".python-version").read_text().strip()
UV = Path(sys.executable).with_name("uv")


@pytest.mark.parametrize(
    "platform",
    [
        "aarch64-apple-darwin",
        "x86_64-apple-darwin",
        "aarch64-manylinux_2_28",
        "x86_64-manylinux_2_28",
    ],
)
def test_no_platform_needs_a_compiler(platform):
    """odfpy has no wheel, but is plain Python. Docker on a Mac is Linux on Arm."""
    done = subprocess.run(
        f"{UV} pip compile pyproject.toml -c constraints.txt --all-extras --only-binary :all: "
        f"--no-binary odfpy --python-platform {platform} --python-version {PYTHON}".split(),
        cwd=ROOT,
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0 and "\nnumba==" in done.stdout, done.stderr


def test_pip_and_docker_take_what_make_takes():
    """uv overlooks a package's highest Python, and pip does not."""
    assert (ROOT / "Dockerfile").read_text().startswith(f"FROM python:{PYTHON}-")
    needs = {one.name: one.metadata.get("Requires-Python", "") for one in distributions()}
    version = sys.version.split()[0]
    assert not {name for name, need in needs.items() if version not in SpecifierSet(need)}


def test_make_replaces_an_environment_whose_python_is_too_old(tmp_path):
    for name in ("Makefile", ".python-version"):
        shutil.copy(ROOT / name, tmp_path)
    (python := tmp_path / ".venv/bin/python").parent.mkdir(parents=True)
    python.write_text("#!/bin/sh\nexit 1\n")
    python.chmod(0o755)
    (tmp_path / ".venv/pyvenv.cfg").write_text("version = 3.9.6\n")

    def make(*arguments):
        command = ["make", ".venv/bin/python", f"UV={UV}", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    refusal = make("PYTHON=false")
    assert refusal.returncode and refusal.stderr.startswith(f"gek needs Python {PYTHON}.")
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
