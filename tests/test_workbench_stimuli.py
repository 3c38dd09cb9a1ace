"""The views Stimuli and Design, in Chromium."""

import csv
import io
import subprocess

import openpyxl
import pytest
from playwright.sync_api import expect

import gek
from tests.browser import MARKUP, browser, page, playwright, press, saved, saved_rows, settled, url  # noqa: F401

pytestmark = pytest.mark.system
TRIPLES = "subject,verb,object\n" + "chef,cooked,meal\n" * 4


def choose(page, text, name="a.csv", encoding="utf-8"):
    data = text.encode(encoding) if isinstance(text, str) else text
    page.get_by_label("File", exact=True).set_input_files(
        {"name": name, "mimeType": "text/csv", "buffer": data}
    )


def use(page, **columns):
    for header, name in columns.items():
        page.get_by_role("combobox", name=header, exact=True).select_option(name)


def shows(page, text):
    expect(page.locator("main").get_by_text(text).first).to_be_visible()
    settled(page)


def test_typed_sentences_are_targeted_corrected_and_compared(page, url):
    page.goto(url)
    page.get_by_label("Type a sentence").fill(
        "The chef cut the onion.\nThe chef cut the *opinion*."
    )
    shows(page, "1 of 2 rows scored")
    press(page, "onion.")
    shows(page, "2 of 2 rows scored")
    expect(page.get_by_role("button", name="onion.", pressed=True)).to_be_focused()
    fit = gek.predictors(sentence="The chef cut the *onion*.")[0]["event_fit"]
    shows(page, f"{2**fit:.3g} times as likely")
    press(page, f"{fit:.3g}")
    expect(page.get_by_role("dialog")).to_contain_text("Likeness to the slot's usual fillers")
    page.keyboard.press("Escape")
    press(page, "Correct")
    expect(page.get_by_label("Reading", exact=True)).to_have_value(
        "verb=cut agent=chef patient=*onion"
    )
    page.get_by_label("Reading", exact=True).fill("verb=cut agent=chef instrument=*onion")
    page.keyboard.press("Enter")
    expect(page.locator(".participant", has_text="with")).to_have_text("withonion")
    assert [row["role"] for row in saved_rows(page)] == ["prep:with", "dobj"]


def test_the_example_has_its_problem_first_and_a_report(page, url):
    page.goto(f"{url}/?lm=tiny")
    press(page, "Try an example")
    shows(page, "7 of 8 rows scored")
    expect(page.locator("tbody tr").first).to_contain_text("did you mean")
    press(page, "dress", exact=True)
    shows(page, "8 of 8 rows scored")
    expect(page.get_by_role("img", name="Event fit by condition")).to_be_visible()
    assert saved(page, "Save pdf").startswith(b"%PDF")
    press(page, "Open the report")
    expect(
        page.frame_locator("iframe").get_by_text("event_fit, typical - anomalous")
    ).to_be_visible()
    assert b"language model tiny" in b" ".join(saved(page, "methods.txt").split())


def test_columns_of_one_s_own_are_mapped_and_stay_mapped(page, url):
    page.goto(url)
    text = "My study;;;;;\nNo;NP1;Coerced;Usual;NP2;theta\n1;author;began;wrote;book;1,5\n"
    text += f"2;chef;began;cooked;{MARKUP};2,5"
    choose(page, text)
    use(page, NP1="subject", Coerced="verb", Usual="verb", NP2="object")
    shows(page, "2 of 4 rows scored")
    expect(page.locator("tr.unscored").first).to_contain_text(MARKUP)
    choose(page, text.replace(MARKUP, "meal"))
    shows(page, "4 of 4 rows scored")
    rows = saved_rows(page)
    assert [(row["condition"], row["theta"]) for row in rows[:2]] == [
        ("Coerced", 1.5),
        ("Usual", 1.5),
    ]
    assert (
        rows[0]["gek_theta"] == gek.semcomp(subject="author", verb="began", object="book")["theta"]
    )
    use(page, NP1="")
    shows(page, "there is no subject")


def test_each_condition_may_have_its_own_sentence(page, url):
    page.goto(url)
    page.get_by_label("Type a sentence").fill(
        "good\tbad\nHe ate the soup.\tHe ate the idea.\nShe drank the tea.\tShe drank the rock."
    )
    use(page, good="sentence", bad="sentence")
    press(page, "take the last word")
    shows(page, "4 of 4 rows scored")
    assert [row["lemma"] for row in saved_rows(page)] == ["soup", "idea", "tea", "rock"]


def test_participant_numbers_are_no_subjects(page, url):
    page.goto(url)
    choose(page, "Subject,Agent,verb,object\n1,author,wrote,book\n2,chef,cooked,meal")
    shows(page, "2 of 2 rows scored")
    expect(page.get_by_role("combobox", name="Agent", exact=True)).to_have_value("subject")


def test_a_file_that_has_changed_is_read_again(page, url, tmp_path):
    page.goto(url)
    (path := tmp_path / "a.csv").write_text(TRIPLES + "chef,cooked,mael")
    page.get_by_label("File", exact=True).set_input_files(path)
    shows(page, "4 of 5 rows scored")
    path.write_text(TRIPLES + "chef,cooked,soup")
    assert len(saved_rows(page)) == 5
    page.get_by_label("File", exact=True).set_input_files(path)
    shows(page, "5 of 5 rows scored")


def test_a_second_file_starts_with_its_own_sheet_and_encoding(page, url):
    page.goto(url)
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notes on the study"])
    for name, n in (("first", 2), ("second", 3)):
        sheet = workbook.create_sheet(name)
        for line in TRIPLES.splitlines()[: n + 1]:
            sheet.append(line.split(","))
    workbook.save(data := io.BytesIO())
    choose(page, data.getvalue(), "a.xlsx")
    shows(page, "2 of 2 rows scored")
    page.get_by_label("Sheet").select_option("second")
    shows(page, "3 of 3 rows scored")
    choose(page, TRIPLES + "fiancée,wrote,book", encoding="cp1252")
    expect(page.get_by_role("alert")).to_contain_text("such as “Encoding” (cp1252)")
    page.get_by_label("Encoding").select_option("cp1252")
    shows(page, "of 5 rows scored")
    choose(page, TRIPLES + "fiancée,wrote,book\n" * 2)
    shows(page, "of 6 rows scored")
    assert saved_rows(page)[-1]["subject"] == "fiancée"


def test_downloads_open_in_libreoffice(page, url, tmp_path):
    page.goto(url)
    page.get_by_label("Type a sentence").fill(
        "n,remark,subject,verb,object\n" + "2.5,=1+1 é,chef,cooked,meal\n" * 4
    )
    (tmp_path / "a.xlsx").write_bytes(saved(page, "Download xlsx"))  # The first click counts.
    (tmp_path / "b.csv").write_bytes(text := saved(page, "Download csv"))
    assert text.startswith("\ufeffn,remark".encode())
    quoting_text = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,true,true,false"
    office = [
        "soffice",
        f"-env:UserInstallation=file://{tmp_path}/profile",
        "--headless",
        "--convert-to",
        quoting_text,
    ]
    for file, *options in (["a.xlsx"], ["b.csv", "--infilter=CSV:44,34,76"]):
        subprocess.run([*office, *options, "--outdir", "out", file], cwd=tmp_path, check=True)
        name = file[0]
        lines = (tmp_path / f"out/{name}.csv").read_text().splitlines()
        assert lines[1].startswith('2.5,"') and "=1+1 é" in lines[1]
        assert float(next(csv.DictReader(lines))["semcomp"]) == pytest.approx(
            gek.semcomp(subject="chef", verb="cook", object="meal")["semcomp"]
        )


def test_long_work_shows_its_progress_and_stops_when_cancelled(page, url, database):
    from gek.settings import settings

    page.goto(url)
    choose(
        page,
        "\n".join(f"The {n}th chef of the old town cut the *onion* today." for n in range(700)),
    )
    expect(page.locator("#working")).to_contain_text("Parsing")
    press(page, "Cancel")
    shows(page, "Cancelled.")
    expect(page.locator("#working")).to_be_hidden()
    page.wait_for_timeout(500)
    assert not list((settings().data_dir / "jobs").iterdir())


def test_running_text_and_a_measure_reach_the_report(page, url):
    texts = [
        "The chef cut the onion today.",
        "The pilot flew the plane home.",
        "The dog ate the idea quickly.",
    ]
    rows = [
        f"{n},{word},{300 + 7 * at * at % 11}"
        for n, text in enumerate(texts * 2)
        for at, word in enumerate(text.split())
    ]
    page.goto(url)
    choose(page, "\n".join(["item,word,RT", *rows]))
    shows(page, "12 of 36 rows scored")
    press(page, "Open the report")
    expect(
        page.frame_locator("iframe").get_by_role("cell", name="RT, 1 word later").first
    ).to_be_attached()


def test_items_are_kept_swapped_edited_and_checked(page, url):
    page.goto(f"{url}/?view=design")
    page.get_by_label("Items", exact=True).fill("4")
    press(page, "Make items")
    shows(page, "4 of 4 items")
    before = saved_rows(page)
    page.get_by_label("Keep").first.check()
    press(page, "Swap all not kept")
    expect(page.get_by_label("Item 2, typical")).not_to_have_value(before[3]["sentence"])
    page.get_by_label("Item 1, atypical").fill("The chef peeled the *pomegranate*.")
    page.keyboard.press("Tab")
    shows(page, "11 letters; edited")
    after = saved_rows(page)
    assert after[0] == before[0] and after[1]["filler"] == "pomegranate"
    assert not {row["filler"] for row in after[3:]} & {row["filler"] for row in before}
    assert [row["list"] for row in after[::3]] == [1, 2, 3, 1]
    gap = max(11 - after[0]["length"], 11 - after[2]["length"])
    expect(page.get_by_role("row", name="length")).to_contain_text(f"{gap:.2f}")
    press(page, "Check in Stimuli")
    shows(page, "12 of 12 rows scored")
