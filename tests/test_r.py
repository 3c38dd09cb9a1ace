"""The R package, whose own tests run against the command and against a service."""

import os
import subprocess

import pytest

from tests.conftest import GEK, ROOT
from tests.service import serving
from tests.test_norms import tagged  # noqa: F401

pytestmark = pytest.mark.system


def test_the_package_passes_its_check(starter, tagged, tmp_path):  # noqa: F811
    subprocess.run(["R", "CMD", "build", ROOT / "clients/r"], cwd=tmp_path, check=True)
    (package,) = tmp_path.glob("gek_*.tar.gz")
    with serving(env={"GEK_TOKEN": "secret"}) as (url, _):
        env = {"GEK_TEST_URL": url, "GEK_TEST_TOKEN": "secret", "LC_ALL": "C.UTF-8"}
        env["PATH"] = f"{GEK.parent}{os.pathsep}{os.environ['PATH']}"
        # With no repositories, the check asks no server about the dependencies.
        (profile := tmp_path / "profile").write_text("options(repos = character())\n")
        env["R_PROFILE_USER"] = str(profile)
        command = ["R", "CMD", "check", "--no-manual", package]
        done = subprocess.run(
            command, cwd=tmp_path, env=os.environ | env, capture_output=True, text=True
        )
    assert "Status: OK" in done.stdout + done.stderr, done.stdout + done.stderr
    assert "FAIL 0 | WARN 0 | SKIP 0" in (tmp_path / "gek.Rcheck/tests/testthat.Rout").read_text()
