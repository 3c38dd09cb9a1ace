"""Spreadsheets as people save them, and their cells on the way back."""

import csv
import datetime
import io
import zipfile

import odf.table
import odf.text
import openpyxl
import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st
from odf.opendocument import OpenDocumentSpreadsheet

from gek.tables.read import read_table
from gek.tables.table import Dialect, Table
from gek.tables.write import write_table
from gek_loaders.manifest import GEK_VERSION
from tests.conftest import run

CLEAN = "item,subject,verb,object\n007,author,write,book\nNA,student,read,letter\n"


@pytest.fixture
def post(client, small):
    def post(data, route="/semcomp", status=200, **params):
        response = client.post(route, params={"kb": small} | params, content=data)
        assert response.status_code == status, response.text
        return response

    return post


def rows_of(text, delimiter=","):
    return list(csv.DictReader(io.StringIO(text, newline=""), delimiter=delimiter))


def workbook(**sheets):
    book, output = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(output)
    return output.getvalue()


GRID = [line.split(",") for line in CLEAN.splitlines()]
SAVED = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "BOM and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "titles": "sep=,\nExperiment 1, list A,,\n\n" + CLEAN,
    "a title in brackets": "[Draft] stimuli\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,,\n\n"),
    "headers": CLEAN.replace("subject,verb,object", " AGENT ,Verb, patient"),
    "quotes and padding": CLEAN.replace("author,write", '"The author", wrote'),
    "trailing separators": CLEAN.replace("book", "book,,"),
    "xlsx": workbook(notes=[["read me"]], items=[["Title"], [], *([None, *row] for row in GRID)]),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_saved_table_scores_as_the_clean_one(post, name):
    def scores(data):
        return [(row["item"], row["scw"]) for row in post(data, format="json").json()]

    assert scores(SAVED[name]) == scores(CLEAN)
    assert [item for item, _ in scores(CLEAN)] == ["007", "NA"]


def test_the_dialect_comes_back(post):
    data = "\ufeffTitel\r\nAgens;verb;object;rating\r\nauthor;write;book;5,5\r\n"
    response = post(data, column="subject=Agens")
    header, row, end = response.content.decode().split("\r\n")
    assert header.startswith("\ufeffAgens;verb;object;rating;theta;") and end == ""
    assert row.startswith("author;write;book;5,5;0,") and row.endswith(f";{GEK_VERSION}")
    assert "dropped 1 title row" in response.headers["gek-notice"]
    assert "1 of 1 rows scored" in response.headers["gek-summary"]


def test_other_encodings_must_be_named(post):
    data = CLEAN.replace("007", "Öl").encode("cp1252")
    assert (
        "Line 2" in (detail := post(data, status=422).json()["detail"])
        and "`encoding=cp1252`" in detail
    )
    assert "unknown" in post(CLEAN, encoding="idna", status=422).json()["detail"]
    assert b"\n\xd6l,author" in post(data, encoding="cp1252").content


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ("Agens,verb,object\nauthor,write,book", "no column `subject`. The columns found: 'Agens'"),
        (
            "a title\nsubject;Tun;object\na;b;c",
            "no column `verb`. The columns found: 'subject', 'Tun'",
        ),
        ("subject,verb,verb,object\na,b,c,d", "Both 'verb' (column 2) and 'verb' (column 3)"),
        (CLEAN + "1,a,b,c,d\n", "Line 4 has 5 cells"),
        (CLEAN + '1,"a,b,c\n2,a,b,c\n', "Line 4: a quoted cell"),
        (workbook(a=GRID, b=GRID), "`sheet`"),
        (workbook(a=GRID)[:300], "not a readable workbook"),
        ("", "no column"),
    ],
    ids=range(8),
)
def test_an_unclear_table_names_the_cause(post, data, words):
    assert words in post(data, status=422).json()["detail"]


def test_a_participant_number_is_not_the_subject(post):
    (row,) = rows_of(post("Subject,agent,verb,object\n12,author,write,book").text)
    assert (row["Subject"], row["subject_lemma"]) == ("12", "author")


def test_a_column_of_the_users_is_never_overwritten(post):
    (row,) = rows_of(post("subject,verb,object,status,theta\nauthor,write,book,mine,1").text)
    assert (row["status"], row["theta"], row["gek_status"]) == ("mine", "1", "thin")


@given(
    st.lists(st.text(st.sampled_from("=+-@1.,;\"' \t\r\nae"), max_size=6), min_size=1, max_size=4)
)
def test_cells_come_back_untouched_or_defused(client, small, cells):
    output = io.StringIO()
    csv.writer(output).writerows(
        [["x", "verb", "object", "subject"], *([c, "eat", "soup", ""] for c in cells)]
    )
    text = client.post(f"/semcomp?kb={small}", content=output.getvalue()).text
    for cell, row in zip(cells, rows_of(text), strict=True):
        assert row["x"] in (cell, "'" + cell)
        assert row["x"] == cell or cell.lstrip(" \n")[:1] in "=+-@\t\r"
        assert not (row["x"][:1] in tuple("=+-@") and "a" in row["x"])


def test_only_formulas_gain_an_apostrophe(post):
    cells = ["-1.5", "+3", "-", "=1+1", "@x", "-2+3"]
    data = "=h,subject,verb,object\n" + "".join(f"{cell},cook,eat,soup\n" for cell in cells)
    assert [row["'=h"] for row in rows_of(post(data).text)] == [
        "-1.5",
        "+3",
        "-",
        "'=1+1",
        "'@x",
        "'-2+3",
    ]


def test_a_workbook_keeps_its_types(post):
    own = ["007", 7, 2.5, True, datetime.datetime(2020, 1, 2, 3, 4)]
    data = workbook(a=GRID, b=[[*"abcde", *GRID[0][1:]], [*own, *GRID[1][1:]]])
    _, row = openpyxl.load_workbook(io.BytesIO(post(data, sheet="B").content)).active.values
    assert list(row[:5]) == own and type(row[8]) is float
    sheet = openpyxl.load_workbook(
        io.BytesIO(post(CLEAN.replace("007", "=1+1"), format="xlsx").content)
    )
    assert (sheet.active["A2"].value, sheet.active["A2"].data_type) == ("=1+1", "s")


def test_a_workbook_that_unpacks_hugely_is_refused(post, limit):
    book, far = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1000000"] = "x"
    book.save(far)
    assert "GEK_MAX_CELLS" in post(far.getvalue(), status=413).json()["detail"]
    limit("max_xlsx_bytes", 10**6)
    with zipfile.ZipFile(
        bomb := io.BytesIO(workbook(a=GRID)), "a", zipfile.ZIP_DEFLATED
    ) as archive:
        archive.writestr("xl/more.xml", " " * 10**6)
    assert "GEK_MAX_XLSX_BYTES" in post(bomb.getvalue(), status=413).json()["detail"]


WIDE = "item,subject,met,high,object\n1,author,begin,write,book\n2,student,begin,read,book\n"


def test_a_wide_design_becomes_long(post, ask):
    rows = post(WIDE, column="verb=met,high", format="json").json()
    assert [(r["item"], r["condition"], r["verb"]) for r in rows] == [
        ("1", "met", "begin"),
        ("1", "high", "write"),
        ("2", "met", "begin"),
        ("2", "high", "read"),
    ]
    assert rows[3]["scw"] == ask("/semcomp", subject="student", verb="read", object="book")["scw"]


def test_a_ranking_takes_a_row_per_candidate_in_csv(post):
    data = "subject,verb,object,candidates\nauthor,begin,book,read write\nauthor,zzz,book,read\n"
    rows = rows_of(post(data, "/covert-event").text)
    assert [(r["rank"], r["candidate"]) for r in rows] == [("1", "write"), ("2", "read"), ("", "")]


def test_the_command_gives_what_the_route_gives(post, small, tmp_path):
    result = run("semcomp", "-", "--kb", small, stdin=CLEAN + "3,zzz,read,book\n")
    assert result.stdout == post(CLEAN + "3,zzz,read,book\n").text
    assert result.stderr == "small@1: 2 of 3 rows scored (1 unknown_word, 2 thin)\n"
    events = run("events", "book", "--with", "head:read", "--size", 2, "--kb", small).stdout
    assert [(r["head"], r["dobj"], r["count"]) for r in rows_of(events)] == [("read", "book", "3")]


def test_output_never_destroys_the_input_or_an_earlier_result(small, tmp_path):
    (table := tmp_path / "in.csv").write_text(CLEAN)
    (link := tmp_path / "link.csv").symlink_to(table)
    assert (
        "overwrite the input" in run("semcomp", table, "-o", link, "--kb", small, ok=False).stderr
    )
    run("semcomp", table, "-o", out := tmp_path / "out.xlsx", "--kb", small)
    before = out.read_bytes()
    run("semcomp", table, "-o", out, "--kb", "nope", ok=False)
    assert (table.read_text(), out.read_bytes()) == (CLEAN, before)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", "link.csv", "out.xlsx"]


def test_merged_cells_and_errors_are_read_as_people_see_them(post):
    book = openpyxl.load_workbook(io.BytesIO(workbook(a=[
        [], [None, "A title"], [None, "subject", "verb", "object", "check"],
        [None, "author", "write", "book", "#N/A"], [None, None, "read", None, 1],
    ])))  # fmt: skip
    for cells in ("B2:E2", "B4:B5", "D4:D5"):
        book.active.merge_cells(cells)
    book.save(saved := io.BytesIO())
    first, second = post(saved.getvalue(), format="json").json()
    assert (second["subject"], second["object_lemma"], first["check"]) == ("author", "book", "#N/A")
    assert (
        openpyxl.load_workbook(io.BytesIO(post(saved.getvalue()).content)).active["E2"].value
        == "#N/A"
    )


def ods(rows):
    text = OpenDocumentSpreadsheet()
    text.spreadsheet.addElement(sheet := odf.table.Table(name="a"))
    for row in rows:
        sheet.addElement(line := odf.table.TableRow())
        for cell in row:
            cell, attributes = cell if isinstance(cell, tuple) else (cell, {})
            line.addElement(box := odf.table.TableCell(valuetype="string", **attributes))
            box.addElement(odf.text.P(text=cell))
    text.write(saved := io.BytesIO())
    return saved.getvalue()


def xls(rows):
    sheet = (book := xlwt.Workbook()).add_sheet("a")
    for r, row in enumerate(rows):
        for c, cell in enumerate(row):
            sheet.write(r, c, cell)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.mark.parametrize(
    "data",
    [ods(GRID), xls(GRID), CLEAN.replace(",", "\t").encode("utf-16")],
    ids=["ods", "xls", "Unicode text"],
)
def test_other_ways_that_spreadsheets_save(post, data):
    assert post(data, format="json").json() == post(CLEAN, format="json").json()


def test_unicode_text_comes_back_as_it_came(post):
    answer = post(CLEAN.replace(",", "\t").encode("utf-16")).content
    assert answer.decode("utf-16").startswith("item\tsubject")


def test_an_ods_file_has_merged_cells_and_limits_too(post):
    rows = [["subject", "verb", "object"], [("author", {"numberrowsspanned": 2}), "write", "book"]]
    merged = post(ods([*rows, ["", "read", "book"]]), format="json").json()
    assert [row["subject_lemma"] for row in merged] == ["author", "author"]
    wide = ods([*rows, [("x", {"numbercolumnsrepeated": 10**8})]])
    assert "GEK_MAX_CELLS" in post(wide, status=413).json()["detail"]


def test_a_title_does_not_hide_headers_that_gek_does_not_know(post):
    table = "Experiment 1;;\nNP1;V;NP2\nauthor;wrote;book\n"
    assert "found: 'NP1', 'V', 'NP2'" in post(table, status=422).json()["detail"]
    assert post(table, "/table").json()["header"] == ["NP1", "V", "NP2"]


@pytest.mark.parametrize("noun", ["sentence", "word", "frame"])
def test_a_noun_that_names_a_field_does_not_make_its_row_the_header(post, noun):
    rows = f"author,write,{noun}\nauthor,write,book\nstudent,read,letter\n"
    sheet = post(f"subject,verb,object\n{rows}", "/table").json()
    assert (sheet["uses"], sheet["notices"]) == (["subject", "verb", "object"], [])
    unknown = f"NP1,V,NP2\nchef,cut,onion\n{rows}"
    assert "found: 'NP1', 'V', 'NP2'" in post(unknown, "/predictors", 422).json()["detail"]
    assert post(unknown, "/table").json()["header"] == ["NP1", "V", "NP2"]


def test_labelled_values_above_the_header_are_titles(post):
    table = "Study,one,\nList,A,\nDate,May,\ncode,sentence,note\n1,The chef cut the onion.,x\n"
    assert post(table, "/table").json()["header"] == ["code", "sentence", "note"]


def test_a_lone_column_keeps_its_commas(post):
    sentences = ["When it rained, the chef cut the onion.", "Later; the author wrote the book."]
    for cells in (sentences, [f'"{sentence}"' for sentence in sentences]):
        answer = rows_of(post("\n".join(["sentence", *cells])).text)
        assert [row["sentence"] for row in answer] == sentences


def test_the_summary_counts_the_apostrophes(post):
    response = post("verb,object,subject,x\nwrite,book,author,=1+1\nwrite,book,author,=1+1\n")
    assert "2 cells gained an apostrophe" in response.headers["gek-summary"]


def test_an_answer_that_would_repeat_too_much_is_refused(post, limit):
    limit("max_answer_bytes", 100_000)
    table = f"subject,verb,object,text\nauthor,began,book,{'y' * 2000}\n"
    assert "GEK_MAX_ANSWER_BYTES" in post(table, "/covert-event", 413, k=1000).json()["detail"]
    assert post(table, "/covert-event", k=1000, format="json").json()[0]["covert_event"] == "write"


CELLS = [
    *(
        0.1 + 0.2,
        -1e-300,
        7,
        0,
        True,
        False,
        "=1+1",
        "007",
        " a ",
        "<b> & é",
        "a\nb",
        "\x01_x0041_",
    ),
    *(datetime.date(2020, 1, 2), datetime.datetime(2020, 1, 2, 3, 4, 5), datetime.date(1900, 1, 5)),
    *(datetime.time(1, 2, 3), datetime.timedelta(hours=30)),
]


def test_a_workbook_keeps_each_cell_in_a_mixed_column_and_in_its_own():
    columns = [[*CELLS, None, 10**16], *([cell, None] + [cell] * len(CELLS) for cell in CELLS)]
    data = write_table(
        Table([f"c{n}" for n in range(len(columns))], columns, Dialect("xlsx")), "xlsx"
    )
    read = read_table(data, lambda row: (True, 0)).columns
    assert list(read[0]) == [*CELLS, "", str(10**16)]
    assert [(column[0], column[1], column[-1]) for column in read[1:]] == [
        (c, "", c) for c in CELLS
    ]
    sheet = openpyxl.load_workbook(io.BytesIO(data), read_only=True).active
    assert (sheet.max_row, sheet.max_column) == (len(CELLS) + 3, len(columns))
    assert not any(cell.data_type == "f" for row in sheet for cell in row)


def test_a_long_workbook_keeps_its_rows_in_order():
    texts = [f"<{n // 3000}>" for n in range(40_000)]
    table = Table(list("abcdefgh"), [range(40_000)] * 6 + [texts, texts[::-1]], Dialect("xlsx"))
    table.columns = list(map(list, table.columns))
    read = read_table(write_table(table, "xlsx"), lambda row: (True, 0))
    assert list(map(list, read.columns)) == table.columns


def test_a_code_fence_is_no_row_and_json_under_a_comment_is_no_list_of_sentences(client, small):
    clean, fenced = (
        client.post(f"/semcomp?kb={small}", content=text)
        for text in (CLEAN, f"```csv\n{CLEAN}```\n")
    )
    assert fenced.text == clean.text
    commented = '// My items.\n[\n{"verb": "write", "object": "book"}\n]'
    refusal = client.post(f"/semcomp?kb={small}", content=commented)
    assert refusal.status_code == 422 and "JSON is malformed" in refusal.text
