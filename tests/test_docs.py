"""The manual is true: its examples, settings and links."""

import os
import re
import subprocess

import pytest

from gek.settings import Settings
from tests.conftest import GEK, ROOT, SHARED
from tests.manual import run_examples

PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
ENV = {"PATH": f"{GEK.parent}{os.pathsep}{os.environ['PATH']}"}


@pytest.mark.system
@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        *(f"docs/{n}.md" for n in ("python-and-r", "stimuli", "language-models", "experiments")),
    ],
)
def test_the_examples_run(starter, tmp_path, page):
    run_examples(page, tmp_path, GEK.parent)


def test_every_setting_is_documented_with_its_default():
    text = (ROOT / "docs/lab.md").read_text()
    for name, field in Settings.model_fields.items():
        default = f" {field.default:,} |" if name.startswith("max_") else ""
        assert f"| `GEK_{name.upper()}` |{default}" in text


def test_compose_passes_on_every_setting_and_mounts_a_folder_that_exists():
    text = (ROOT / "docker-compose.yml").read_text() + (ROOT / "Dockerfile").read_text()
    assert all(re.search(rf"GEK_{name.upper()}[:=]", text) for name in Settings.model_fields)
    assert "./corpora" in text and (ROOT / "corpora").is_dir()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


@pytest.mark.shared
def test_the_german_study_runs(database, tmp_path):
    subprocess.run([ROOT / "examples/ueber.sh", SHARED, tmp_path], env=os.environ | ENV, check=True)
    assert "arousal_shift" in (tmp_path / "german-vad/coefficients.csv").read_text()
