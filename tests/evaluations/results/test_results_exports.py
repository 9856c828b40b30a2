import csv
import io
import re

import pytest
from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from tests.support.evaluation_results import ADDRESS, ended_evaluation

LONG = "😀" * 20_000 + "end"
ANSWERS = [
    "=1+1",
    "{=A1}",
    "007",
    "https://example.com",
    "<r><t>x</t></r>",
    "a\0\x1b\ud800b",
    "<script>1</script>",
    LONG,
]


@pytest.fixture
def download(client, owner):
    client.force_login(owner)
    evaluation = ended_evaluation(owner, ["F"] * len(ANSWERS) + ["E", "W"], ANSWERS.__getitem__)
    return lambda name: client.get(evaluation.get_absolute_url() + name).content


def test_the_csv_has_whole_answers_and_no_formula(download):
    text = download("results.csv").decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(text, newline="")))
    assert (rows[0]["Answer"], rows[0]["ticket"], rows[7]["Answer"]) == ("'=1+1", "000", LONG)
    assert (rows[0]["Check 2 (model-graded): Rubric: Is polite"], rows[0]["Reason 2"]) == ("Passed", "It says please.")
    assert [(row["Result"], row["Note"]) for row in rows[8:]] == [
        ("Error", "The service could not be reached"),
        ("Waiting", ""),
    ]
    assert ADDRESS not in text


def test_the_workbook_keeps_text_as_text_and_loses_none(download):
    book = load_workbook(io.BytesIO(download("results.xlsx")))
    cells = book["Results"]["G"][1:9]
    assert {(cell.data_type, cell.hyperlink) for cell in cells} == {("s", None)}
    assert [unescape(cell.value) for cell in cells[:7]] == [each.replace("\ud800", "?") for each in ANSWERS[:7]]
    [(sheet, place, part, rest)] = book["Continued"].iter_rows(min_row=2, values_only=True)
    assert (sheet, place, part, cells[7].value + rest) == ("Results", "G9", 2, LONG)
    assert len(cells[7].value.encode("utf-16-le")) <= 2 * 32_767
    assert [cell.value for cell in book["Summary"][2]][:5] == ["v1", 0, 8, 1, 1]
    assert ADDRESS not in str([list(each.values) for each in book])


def test_the_report_needs_no_script_or_network(download):
    report = download("report.html").decode()
    assert not re.search(r"<script|<link|\b(src|href)=|@import|url\((?![\"']?data:)", report)
    assert all(words in report for words in (LONG, "&lt;script&gt;", "model-graded", "had not finished"))
    assert ADDRESS not in report
