import datetime
import io

import pytest
from PIL import Image

from playground.core import limits
from playground.datasets.reading.table import UnreadableError
from playground.files.signatures import OLE_SIGNATURE
from tests.support.dataset_files import read, with_sheet_xml, workbook, zipped

MOMENT = datetime.datetime(2024, 2, 1, 9, 30, 5)
SHOWN = [
    (" 007 ", "@", " 007 "),
    (7.0, "General", "7"),
    (0.1 + 0.2, "General", "0.3"),
    (1e-7, "General", "0.0000001"),
    (123456789012345, "General", "123456789012345"),
    (7, "000", "007"),
    (1.1, "0.00", "1.10"),
    (2.675, "0.00", "2.68"),
    (-1234.5, "#,##0.00", "-1,234.50"),
    (-5, '"$"#,##0_);[Red]("$"#,##0)', "($5)"),
    (-5, "0;[Red]0", "-5"),
    (5, "#,##0.00\\ [$€-407]", "5.00 €"),
    (0.125, "0.0%", "12.5%"),
    (0.07, "0%", "7%"),
    (12345, "000\\-0000", "001-2345"),
    (1.5, "# ?/?", "1.5"),
    (12000, "0.00E+00", "12000"),
    (True, "General", "TRUE"),
    (0, "General", "0"),
    (MOMENT, "mm-dd-yy", "2024-02-01"),
    (MOMENT, 'yyyy"年"m"月"d"日"', "2024-02-01"),
    (MOMENT, "m/d/yy h:mm", "2024-02-01 09:30"),
    (MOMENT.time(), "h:mm:ss", "09:30:05"),
    (datetime.timedelta(hours=26), "[h]:mm", "26:00"),
    ("a_x000D_\nb", "General", "a\nb"),
    ("#N/A", "General", "#N/A"),
]
HEADER = '<row r="1"><c r="A1" t="inlineStr"><is><t>n</t></is></c></row>'


def test_cells_read_as_they_are_shown():
    data = workbook(Sheet=[["value"], *([(value, number_format)] for value, number_format, _ in SHOWN)])
    assert read(data) == [["value"], *([text] for *_, text in SHOWN)]


def test_the_first_sheet_with_rows_is_read_unless_another_is_chosen():
    data = workbook(Empty=[], Pets=[[None, "Pets"], [], [None, "id", "pet"], [None, 1, "cat"]], Other=[["q"], ["x"]])
    assert read(data) == [["id", "pet"], ["1", "cat"]]
    assert read(data, sheet=2) == [["q"], ["x"]]


def test_a_formula_gives_its_saved_result_however_far_down_it_is():
    last = '<row r="1048576"><c r="A1048576"><f>1+1</f><v>2</v></c><c r="XFD1048576"/></row>'
    assert read(with_sheet_xml(HEADER + last)) == [["n"], ["2"]]


def picture():
    Image.new("RGB", (2, 2)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: workbook(Sheet=[["n"], ["=1+1"]]), "formula in row 2 has no saved result"),
        (lambda: OLE_SIGNATURE + bytes(600), "Save it as .xlsx"),
        (lambda: OLE_SIGNATURE + "EncryptedPackage".encode("utf-16-le"), "password"),
        (lambda: zipped({"Index/Document.iwa": "x"}), "In Numbers"),
        (lambda: zipped({"content.xml": "x"}), "OpenDocument"),
        (lambda: zipped({"rows.csv": "x"}), "not a workbook"),
        (picture, "This is a picture"),
        (lambda: b"%PDF-1.7\n", "PDF files"),
        (lambda: workbook(Sheet=[["n"]])[:-50], "damaged"),
        (lambda: with_sheet_xml("<row>"), "damaged"),
        (lambda: with_sheet_xml(HEADER + "<row/>" * 11), "more than 10 empty rows"),
        (lambda: with_sheet_xml("<row>" + "<c/>" * 11 + "</row>"), "more than 10 filled or formatted cells"),
        (lambda: with_sheet_xml(" " * limits.MEGABYTE), "unpacks to more than 1 MB"),
    ],
)
def test_a_refusal_says_what_to_do(monkeypatch, make, message):
    monkeypatch.setattr(limits, "DATASET_EMPTY_ROWS", 10)
    monkeypatch.setattr(limits, "DATASET_SHEET_CELLS", 10)
    monkeypatch.setattr(limits, "DATASET_UNPACKED_BYTES", limits.MEGABYTE)
    with pytest.raises(UnreadableError, match=message):
        read(make())
