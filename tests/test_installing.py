"""gek installed outside its checkout."""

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


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_tutorial_runs_beside_a_users_own_app_py(
    source, tmp_path, fresh_url, monkeypatch, page
):
    monkeypatch.chdir(tmp_path)
    for name in ("app", "loaders", "migrations"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('mine')")
    monkeypatch.setenv("GEK_DATABASE_URL", fresh_url)
    package = f"git+file://{ROOT}"
    if source == "wheel":
        subprocess.run([UV, "build", "-q", "--wheel", "-o", tmp_path, ROOT], check=True)
        (package,) = tmp_path.glob("*.whl")
    subprocess.run([UV, "venv", "-q", "--python", sys.executable, "env"], check=True)
    subprocess.run(
        [UV, "pip", "install", "-q", "--python", "env", "-c", ROOT / "constraints.txt", package],
        check=True,
    )
    gek = tmp_path / "env" / "bin" / "gek"
    subprocess.run(
        [gek, "load", "-", "--kb", "a", "--min-word-count", "1"], input=SMALL.encode(), check=True
    )
    run_examples("docs/tutorial.md", tmp_path, gek.parent)
    with serving(program=gek) as (url, _):
        item = {"subject": "author", "verb": "began", "object": "book"}
        for kb in ("a", "starter"):
            assert (
                httpx.post(f"{url}/covert-event?kb={kb}", json=item).json()["covert_event"]
                == "write"
            )
        page.goto(f"{url}/?kb=starter")
        page.get_by_label("Type a sentence").fill("subject,verb,object\nchef,cooked,meal")
        expect(page.get_by_role("heading", name="1 of 1 rows scored")).to_be_visible()
        press(page, "Try an example")
        expect(page.get_by_role("alert")).to_contain_text('pip install ".[text]"')
        page.goto(f"{url}/?kb=starter&view=comprehend")
        expect(page.get_by_role("img", name="SemComp")).to_be_visible()
        page.goto(f"{url}/docs")
        expect(page.get_by_text("/predictors")).to_be_visible()
