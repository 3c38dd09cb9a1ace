"""Who may ask the service."""

import stat

import pytest
from fastapi.testclient import TestClient
from pydantic import SecretStr

from gek.api.service import create_app
from tests.conftest import run
from tests.service import serving

TOKEN = "sesame"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "127.0.0.1:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Origin": "http://localhost"}, 200),
        ({"Host": "lab.example"}, 403),
        ({"Host": "localhost.lab.example"}, 403),
        ({"Host": "["}, 403),
        ({"Origin": "http://lab.example"}, 403),
        ({"Origin": "http://localhost:3000"}, 403),
        ({"Origin": "null"}, 403),
        ({"X-Forwarded-For": "192.0.2.7"}, 403),
        ({"Forwarded": "for=192.0.2.7"}, 403),
    ],
)
def test_with_no_token_only_this_machines_own_pages_may_ask(client, headers, status):
    assert client.get("/kbs", headers=headers).status_code == status


def test_with_no_token_another_machine_is_refused_whatever_its_host_header(library):
    remote = TestClient(create_app(library), base_url="http://localhost", client=("192.0.2.7", 1))
    assert remote.get("/kbs").status_code == 403


@pytest.fixture
def guarded(library, limit):
    limit("token", SecretStr(TOKEN))
    return TestClient(create_app(library), base_url="http://localhost", follow_redirects=False)


def test_a_token_guards_all_but_the_probes_and_the_sign_in_page(guarded):
    paths = {
        *guarded.app.openapi()["paths"],
        "/",
        "/docs",
        "/openapi.json",
        "/web/main.js",
        "/columns",
        "/sign-in",
    }
    for headers in ({}, {"Authorization": "Bearer wrong"}, {"Cookie": f"gek_session={TOKEN}"}):
        answered = {
            p
            for p in paths
            for m in ("GET", "POST")
            if guarded.request(m, p, headers=headers).status_code != 401
        }
        assert answered == {"/health", "/ready", "/sign-in"}
    assert (
        guarded.get("/kbs", headers={"Authorization": f"Bearer {TOKEN}", "Host": "lab"}).status_code
        == 200
    )


def test_the_page_asks_once_and_comes_back_to_its_view(guarded):
    page = guarded.get('/?view=covert&x="><b>')
    assert 'value="/?view=covert&amp;x=' in page.text and "<b>" not in page.text
    assert guarded.post("/sign-in", data={"token": "wrong"}).status_code == 401
    signed = guarded.post("/sign-in", data={"token": TOKEN, "page": "/?view=covert"})
    assert signed.headers["location"] == "/?view=covert"
    assert "HttpOnly" in signed.headers["set-cookie"] and TOKEN not in signed.headers["set-cookie"]
    assert guarded.get("/kbs").status_code == 200
    assert guarded.get("/kbs", headers={"Origin": "http://lab.example"}).status_code == 403
    assert (
        guarded.post("/sign-in", data={"token": TOKEN, "page": "//lab.example"}).headers["location"]
        == "/"
    )


def test_the_stored_token_is_private_and_stays(database):
    token = run("token").stdout
    assert len(token) > 40 and run("token").stdout == token
    assert stat.S_IMODE((database.settings.data_dir / "token").stat().st_mode) == 0o600
    assert run("token", env={"GEK_TOKEN": TOKEN}).stdout == TOKEN + "\n"


def test_gek_token_makes_no_token_beside_a_service_that_has_its_own(fresh_url, tmp_path):
    env = {"GEK_DATABASE_URL": fresh_url, "GEK_DATA_DIR": str(tmp_path), "GEK_DEFAULT_KB": "none"}
    with serving(env=env | {"GEK_TOKEN": "its own"}):
        refused = run("token", env=env, ok=False)
    assert "started with GEK_TOKEN" in refused.stderr and not refused.stdout
    assert len(run("token", env=env).stdout) > 40
