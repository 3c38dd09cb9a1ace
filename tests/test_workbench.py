"""The workbench's frame and its smaller views, in Chromium."""

import http.client
import http.server
import json
import re
import threading

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser import (  # noqa: F401
    MARKUP,
    browser,
    firefox,
    page,
    playwright,
    press,
    saved,
    saved_rows,
    settled,
    url,
)
from tests.corpus import SMALL, clause
from tests.service import serving
from tests.test_norms import tagged  # noqa: F401

pytestmark = pytest.mark.system
VIEWS = {
    "stimuli": ("Try an example", "7 of 8 rows scored"),
    "design": ("Make items", "12 of 12 items"),
    "explore": (None, "Neighbours, dense space"),
    "score": (None, "Theta (coherence)"),
    "covert": (None, "The candidates"),
    "comprehend": (None, "4 words"),
    "shift": (None, "This view needs a window space"),
}


def opened(page, url, view):
    action, words = VIEWS[view]
    page.goto(f"{url}/?view={view}")
    if action:
        press(page, action)
    expect(page.locator("main").get_by_text(words)).to_be_visible()
    settled(page)
    expect(page.get_by_role("alert")).to_have_count(0)


@pytest.mark.parametrize("width", [1200, 390])
@pytest.mark.parametrize("view", VIEWS)
def test_every_view_works_fits_and_is_accessible(page, url, view, width):
    page.set_viewport_size({"width": width, "height": 800})
    opened(page, url, view)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert "kb=starter%403" in page.url
    expect(page.get_by_role("status")).not_to_be_empty()
    found = Axe().run(page).response["violations"]
    assert [
        (one["id"], one["nodes"][0]["html"])
        for one in found
        if one["impact"] in ("serious", "critical")
    ] == []


def test_every_view_works_in_firefox(url, tmp_path):
    script = """(async () => {
      const [action, words] = %s;
      const until = async (test) => { while (!test()) await new Promise((go) => setTimeout(go, 50)); };
      await until(() => document.querySelector("h1"));
      [...document.querySelectorAll("button")].find((one) => one.textContent === action)?.click();
      const failed = () => document.querySelector("[role=alert]")?.textContent;
      const isBusy = () => document.querySelector("[aria-busy]");
      await until(() => failed() || (document.body.innerText.includes(words) && !isBusy()));
      return failed() ?? "works";
    })()"""
    with firefox(tmp_path) as run_on:
        for view, steps in VIEWS.items():
            assert run_on(f"{url}/?view={view}", script % json.dumps(steps)) == "works"


def test_typing_survives_enter_a_change_of_model_and_a_visit_elsewhere(page, url):
    opened(page, url, "score")
    verb = page.get_by_role("combobox", name="Verb", exact=True)
    verb.fill("found")
    page.keyboard.press("Enter")
    expect(page.get_by_text("ambiguous", exact=True)).to_be_visible()
    assert "`" not in page.locator("main").inner_text()
    page.keyboard.type("-v")
    expect(verb).to_have_value("found-v")
    page.get_by_label("Model", exact=False).first.select_option("adaptive")
    expect(page.get_by_text("adaptive model, k = 20")).to_be_visible()
    expect(verb).to_have_value("found-v")
    verb.fill("wirte")
    page.get_by_role("link", name="Explore").click()
    page.get_by_role("link", name="Event cost").click()
    expect(verb).to_have_value("wirte")
    verb.press("Enter")
    press(page, "write", exact=True)
    expect(verb).to_have_value("write")
    expect(page.get_by_text("For comparison")).to_be_visible()


def test_a_model_that_a_corpus_lacks_is_not_changed_silently(page, url, small):
    page.goto(f"{url}/?view=score&model=adaptive")
    page.get_by_label("Knowledge base").select_option(f"{small}@1")
    expect(page.get_by_role("alert")).to_contain_text("gek train")
    expect(page.locator("#model")).to_have_value("adaptive")


def test_back_returns_to_the_same_place(page, url):
    opened(page, url, "explore")
    (link := page.locator("td a").last).scroll_into_view_if_needed()
    top = page.evaluate("scrollY")
    link.click()
    settled(page)
    page.go_back()
    expect(page.get_by_role("heading", name="The events that book-n activates")).to_be_attached()
    settled(page)
    assert page.evaluate("scrollY") == top > 500


def test_explore_takes_cues_a_role_and_a_second_word(page, url):
    page.goto(f"{url}/?view=explore&word=book, student&role=patient")
    expect(page.get_by_role("heading", name="book-n and student-n activate")).to_be_visible()
    press(page, "Show more")
    expect(page.locator("tbody tr")).to_have_count(30)
    assert len(rows := saved_rows(page)) > 100 and {row["dobj"] for row in rows} == {
        "book",
        "student",
    }
    page.goto(f"{url}/?view=explore&word=eat&other=drink")
    expect(page.get_by_role("row", name="wine")).to_contain_text("drink")


def test_a_count_opens_its_sentences_and_words_stay_text(page, url, load):
    load("marked", SMALL + clause("author", "write", "XX").replace("XX", MARKUP) * 30)
    page.goto(f"{url}/?view=explore&kb=marked&word=author")
    page.get_by_role("link", name=MARKUP).first.click()
    expect(
        page.get_by_role("heading", name=f"The events that {MARKUP}-n activates")
    ).to_be_visible()
    press(page, "30", exact=True)
    expect(page.get_by_role("dialog").locator("mark", has_text=MARKUP).first).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("combobox", name="Words:").fill("book, stu")
    expect(page.locator("datalist option")).to_have_attribute("value", "book, student-n")


def test_a_covert_event_is_read_from_a_sentence_and_explained(page, url):
    opened(page, url, "covert")
    page.get_by_label("Or a sentence").fill("The chef slept the meal.")
    page.get_by_label("95% intervals").check()
    press(page, "Rank")
    expect(page.get_by_text("“sleep” takes no event")).to_be_visible()
    expect(page.get_by_text(re.compile(r"Corpus tokens: chef \d+, sleep"))).to_be_visible()
    expect(page.get_by_role("img", name="95% interval")).to_be_visible()
    page.get_by_title("Explain: Gain in coherence").click()
    expect(page.get_by_role("dialog")).to_contain_text("The mean fit of the words")


@pytest.mark.parametrize("text", ["The cop arrested the thief", "The dog bit the man"])
def test_word_by_word_has_fit_beside_surprisal_and_no_false_reanalysis(page, url, text):
    page.goto(f"{url}/?view=comprehend&lm=tiny&text={text}")
    expect(page.get_by_role("img", name="Event fit is high")).to_be_visible()
    expect(page.get_by_role("columnheader")).to_contain_text(["Event fit", "Surprisal", "SemComp"])
    expect(page.get_by_text("reanalysis")).to_have_count(0)


def test_word_by_word_expects_instruments_and_shows_notes(page, url):
    page.goto(f"{url}/?view=comprehend&text=The chef cut the onion with a&context=agent=pilot")
    expect(page.locator("tbody tr").last).to_contain_text("knife")
    expect(page.get_by_text("the context clashes with this event").first).to_be_visible()


def test_shifts_are_sorted_plotted_explained_and_cited(page, url, tagged):
    page.goto(f"{url}/?view=shift&kb=tagged&norm=made:valence&pairs=über-&pos=v")
    expect(
        page.get_by_role("heading", name="The valence (made) of 12 pairs of verbs")
    ).to_be_visible()
    shifts = page.locator("td[data-label=Shift]").all_inner_texts()
    assert (sizes := [abs(float(text)) for text in shifts]) == sorted(sizes, reverse=True)
    assert saved(page, "Save svg").count(b"<use ") >= 12
    page.locator("button.number").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("Pulled up by")
    page.keyboard.press("Escape")
    pairs = [f"{row['base']} {row['derived']}" for row in saved_rows(page)[:2]]
    page.get_by_label("A prefix").fill("\n".join(pairs))
    press(page, "Compare")
    expect(page.get_by_role("heading", name="of 2 pairs")).to_be_visible()
    press(page, "Cite")
    expect(page.get_by_role("dialog")).to_contain_text(re.compile("Lapesa.*the norms made"))


def test_a_citation_is_plain_text_to_copy(page, url):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    opened(page, url, "score")
    press(page, "Cite")
    press(page, "Copy")
    methods, credits, *_ = page.evaluate("navigator.clipboard.readText()").split("\n\n")
    assert "its paper model" in methods and "\n" not in methods and "Wikipedia" in credits


def test_the_api_page_sends_its_examples(page, url):
    page.goto(f"{url}/docs")
    page.get_by_text("/covert-event").click()
    press(page, "Execute")
    expect(page.locator(".live-responses-table")).to_contain_text('"covert_event": "write"')


def proxy_to(url):
    """As a lab's proxy does, it passes Host on and says that it forwards."""

    class Proxy(http.server.BaseHTTPRequestHandler):
        def forward(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            connection = http.client.HTTPConnection(url.removeprefix("http://"))
            connection.request(
                self.command, self.path, body, dict(self.headers) | {"X-Forwarded-For": "127.0.0.1"}
            )
            response = connection.getresponse()
            self.send_response_only(response.status)
            for header in response.getheaders():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(response.read())

        do_GET = do_POST = forward

    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Proxy)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


def test_signing_in_and_out_behind_a_proxy(page, starter):
    with serving(env={"GEK_TOKEN": "sesame"}) as (url, _), proxy_to(url) as proxy:
        page.goto(f"http://127.0.0.1:{proxy.server_port}/?view=covert")
        page.get_by_label("Token").fill("sesame")
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", name="The candidates")).to_be_visible()
        opened(page, f"http://127.0.0.1:{proxy.server_port}", "comprehend")
        press(page, "Sign out")
        expect(page.get_by_label("Token")).to_be_visible()
        page.goto(f"http://127.0.0.1:{proxy.server_port}/docs")
        expect(page.get_by_label("Token")).to_be_visible()
        proxy.shutdown()
