"""The workbench in Chromium."""

import io
import shutil

import openpyxl
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.corpus import SMALL, clause
from tests.service import serving
from tests.test_norms import tagged  # noqa: F401

pytestmark = pytest.mark.system
MARKUP = "<img/src=x/onerror=alert(1)>"
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def url(starter):
    with serving() as (url, _):
        yield url


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    page, faults = browser.new_page(viewport={"width": 1200, "height": 900}), []
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on(
        "request", lambda r: r.url.startswith(("http://127.0.0.1", "blob:")) or faults.append(r.url)
    )
    yield page
    page.close()
    assert not faults


@pytest.mark.parametrize("width", [1200, 380])
@pytest.mark.parametrize(
    ("view", "words"),
    [
        ("score", "Theta (coherence)"),
        ("explore", "Neighbours, dense space"),
        ("covert", "The candidates"),
        ("comprehend", "Expected next"),
        ("shift", "This view needs a window space"),
    ],
)
def test_every_view_works_on_first_sight(page, url, view, words, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(f"{url}/?view={view}")
    expect(page.get_by_text(words)).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert "kb=starter%403" in page.url
    expect(page.get_by_label("Knowledge base")).to_have_value("starter@3")
    expect(page.get_by_label("Model")).to_have_value("paper")


def test_scoring_explaining_and_sharing_by_keyboard(page, url, client):
    page.goto(url)
    page.get_by_label("Verb", exact=True).fill("wrote")
    page.keyboard.press("Enter")
    cost = client.post(
        "/semcomp", json={"subject": "author", "verb": "write", "object": "book"}
    ).json()
    expect(number := page.get_by_role("button", name=f"{cost['semcomp']:.3g}")).to_be_visible()
    number.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("“book” as patient of “write”")
    page.keyboard.press("Escape")
    page.reload()
    expect(number).to_be_visible()
    page.get_by_label("Model").select_option("adaptive")
    expect(page.get_by_text("adaptive model, k = 20")).to_be_visible()
    page.get_by_role("button", name="Cite").press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("`adaptive` model")


def test_a_spreadsheet_is_mapped_marked_and_downloaded(page, url):
    page.goto(url)
    data = "Title\nAgens;Tun;object;cond;theta\nchef;cook;meal;a;1\n"
    data += f"chef;cook;mael;{MARKUP};2\nchef;sell;meal;{MARKUP};3"
    page.get_by_label("File", exact=True).set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": data.encode()}
    )
    page.get_by_label("Subject column").select_option("Agens")
    page.get_by_label("Verb column").select_option("Tun")
    expect(page.get_by_text("2 of 3 rows scored (1 unknown_word)")).to_be_visible()
    expect(page.locator("tr.unscored")).to_contain_text("did you mean")
    expect(page.locator("svg")).to_contain_text(MARKUP)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download xlsx").click()
    header, *rows = openpyxl.load_workbook(
        io.BytesIO(download.value.path().read_bytes())
    ).active.values
    assert header[4:6] == ("theta", "gek_theta") and len(rows) == 3
    page.get_by_role("button", name="Try an example").click()
    expect(page.get_by_text("21 of 24 rows scored")).to_be_visible()


def test_words_complete_link_and_stay_text(page, url, load):
    load("marked", SMALL + clause("author", "write", "XX").replace("XX", MARKUP) * 30)
    page.goto(f"{url}/?view=explore&kb=marked&word=author")
    page.get_by_role("link", name=MARKUP).first.click()
    expect(page.get_by_text(f"The events that {MARKUP}-n activates")).to_be_visible()
    page.get_by_role("combobox", name="A noun or a verb").fill("stu")
    expect(page.locator("datalist option")).to_have_attribute("value", "student-n")
    page.goto(f"{url}/?view=covert&kb=nope")
    expect(page.get_by_role("alert")).to_contain_text("There is no knowledge base nope")


def test_shifts_are_plotted_and_explained(page, url, tagged):  # noqa: F811
    page.goto(f"{url}/?view=shift&kb=tagged&norm=made:valence&pairs=über-&pos=v")
    expect(page.locator("svg circle")).to_have_count(12)
    page.locator("button.number").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("Pulled up by")


def test_the_api_page_sends_its_examples(page, url):
    page.goto(f"{url}/docs")
    page.get_by_text("POST /covert-event").click()
    page.locator("details[open]").get_by_role("button", name="Send").click()
    expect(page.locator("details[open]")).to_contain_text('"covert_event": "write"')


def test_the_page_asks_for_the_token_once(page, starter):
    with serving(env={"GEK_TOKEN": "sesame"}) as (url, _):
        page.goto(f"{url}/?view=covert")
        page.get_by_label("Token").fill("sesame")
        page.keyboard.press("Enter")
        expect(page.get_by_text("The candidates")).to_be_visible()
        page.goto(f"{url}/?view=explore")
        expect(page.get_by_text("What is done to it")).to_be_visible()


def test_a_message_names_the_pages_own_control(page, url, tmp_path):
    page.goto(url)
    (path := tmp_path / "a.csv").write_text("subject,verb,object\nfiancée,wrote,book\n", "cp1252")
    page.get_by_label("File", exact=True).set_input_files(path)
    expect(page.get_by_role("alert")).to_contain_text("such as “Encoding” (cp1252)")
