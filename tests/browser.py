"""A service with a language model, and browsers on its page."""

import io
import json
import shutil
import subprocess
from contextlib import contextmanager

import openpyxl
import pytest
from playwright.sync_api import expect, sync_playwright
from websockets.sync.client import connect

from tests.service import serving

MARKUP = "<img/src=x/onerror=alert(1)>"
expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def url(starter, tiny):
    with serving(env={"GEK_LMS": tiny}) as (url, _):
        yield url


@pytest.fixture(scope="module")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="module")
def browser(playwright):
    return playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    page, faults = browser.new_page(viewport={"width": 1200, "height": 900}), []
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    own = ("http://127.0.0.1", "blob:", "data:")
    page.on("request", lambda r: r.url.startswith(own) or faults.append(r.url))
    yield page
    page.close()
    assert not faults


def settled(page):
    expect(page.locator("h1:visible")).to_be_visible()
    expect(page.locator("[aria-busy]")).to_have_count(0)


def press(page, name, **options):
    page.get_by_role("button", name=name, **options).first.click()


def saved(page, name):
    with page.expect_download() as download:
        press(page, name)
    return download.value.path().read_bytes()


def saved_rows(page):
    header, *rows = openpyxl.load_workbook(io.BytesIO(saved(page, "Download xlsx"))).active.values
    return [dict(zip(header, row, strict=True)) for row in rows]


@contextmanager
def firefox(profile):
    """Yields a function that opens a URL and runs a script there. Playwright needs its own build."""
    command = ["firefox-esr", "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(line.split()[-1] for line in process.stderr if "BiDi listening" in line)
            with connect(f"{address}/session", proxy=None) as socket:

                def call(method, **params):
                    socket.send(json.dumps({"id": 1, "method": method, "params": params}))
                    return json.loads(socket.recv(timeout=120))["result"]

                def run_on(url, script):
                    call("browsingContext.navigate", **tab, url=url, wait="complete")
                    done = call("script.evaluate", expression=script, target=tab, awaitPromise=True)
                    return done["result"]["value"]

                call("session.new", capabilities={})
                tab = call("browsingContext.create", type="tab")
                tab = {"context": tab["context"]}
                yield run_on
        finally:
            process.terminate()
