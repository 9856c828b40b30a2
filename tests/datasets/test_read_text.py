import csv
import io
import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playground.core import limits
from playground.datasets.reading.table import UnreadableError
from tests.support.dataset_files import read

CLEAN = [["id", "question", "price"], ["007", "Où est le café, Zoé?", "1,10"], ["012", ' Say "hi"\nagain ', "2,50"]]


def saved(rows, delimiter=",", newline="\n", **options):
    csv.writer(text := io.StringIO(), delimiter=delimiter, lineterminator="\n", **options).writerows(rows)
    return text.getvalue().replace("\n", newline)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    delimiter=st.sampled_from(",;\t|"),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    above=st.sampled_from([[], [[]], [["Cases"]], [["Cases, second try"], []], [["Cases", "", ""], ["May", "", ""]]]),
    between=st.sampled_from([[], [[]], [["", "", ""]]]),
    padding=st.integers(0, 2),
    has_hint=st.booleans(),
)
def test_a_file_as_saved_reads_like_a_clean_one(
    delimiter, newline, encoding, quoting, above, between, padding, has_hint
):
    rows = [*above, [" id", "question ", "price"], CLEAN[1], *between, CLEAN[2], *between]
    text = saved([row and row + [""] * padding for row in rows], delimiter, newline, quoting=quoting)
    assert read((f"sep={delimiter}{newline}" * has_hint + text).encode(encoding)) == CLEAN


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("问题,答案\n你好,世界\n", "gbk"),
        ("name,city\n张三,北京\n", "gbk"),
        ("name;city\nJosé;Köln\n", "cp1252"),
        ("item;price\ntea;5 €\n", "cp1252"),
        ("q,a\nit’s,ok\n", "cp1252"),
        ("質問,答え\nこんにちは,世界\n", "cp932"),
        ("q,a\nx,y\n", "utf-16-le"),
        ("问题,答案\n你好,世界\n", "utf-16-le"),
        ("问题,答案\n你好,世界\n", "utf-16"),
    ],
)
def test_a_short_file_is_decoded(text, encoding):
    assert read(text.encode(encoding)) == read(text)


@pytest.mark.parametrize(
    ("text", "table"),
    [
        ("q\nHello, you\nHi, there\n", [["q"], ["Hello, you"], ["Hi, there"]]),
        ("q\nplain\na,b\nc; d|e\n", [["q"], ["plain"], ["a,b"], ["c; d|e"]]),
        ("sum\n1,000\n2,500\n", [["sum"], ["1,000"], ["2,500"]]),
        ("问题\n你好,世界\n再见\n", [["问题"], ["你好,世界"], ["再见"]]),
        ('q\n"a, b"\nc\n', [["q"], ["a, b"], ["c"]]),
        ("Hi, who is it?\nWhat is that?\n", [["Column 1"], ["Hi, who is it?"], ["What is that?"]]),
        ("1,cat\n2,dog\n", [["Column 1", "Column 2"], ["1", "cat"], ["2", "dog"]]),
        ("city,2023\nRome,4\n", [["Column 1", "Column 2"], ["city", "2023"], ["Rome", "4"]]),
        ("a,A,,a 2\n1,2,3,4\n", [["a", "A 3", "Column 3", "a 2"], ["1", "2", "3", "4"]]),
        (",text\n0,cat\n1,dog\n", [["Column 1", "text"], ["0", "cat"], ["1", "dog"]]),
        ("a,b,c\n1\n2,3\n", [["a", "b", "c"], ["1", "", ""], ["2", "3", ""]]),
        ("q,expected\ncat,\ndog,\n", [["q", "expected"], ["cat", ""], ["dog", ""]]),
        ("q, a\ncat, pet\n", [["q", "a"], ["cat", " pet"]]),
        ("q;a\nred, green, blue;x, y\n", [["q", "a"], ["red, green, blue", "x, y"]]),
        ("{{name}},[id]\nAl,1\n", [["{{name}}", "[id]"], ["Al", "1"]]),
        ("BMW,b\n5\" nail,'x'\n", [["BMW", "b"], ['5" nail', "'x'"]]),
        ("Made,today\n\na,b,c\n1,2,3\n", [["a", "b", "c"], ["1", "2", "3"]]),
        ('{"a":1.10,"b":1e5}\n\n{"b":" 007","c":true}', [["a", "b", "c"], ["1.10", "1e5", ""], ["", " 007", "true"]]),
        ('[\n {"a": null, "b": {"x": [1.0, "é"]}}\n]', [["a", "b"], ["", '{"x": [1.0, "é"]}']]),
        ('{"data": [{"a": 1}, {"a": 2}]}', [["a"], ["1"], ["2"]]),
        ('{"data": [{"a": 1}]}\n{"data": [{"a": 2}]}', [["data"], ['[{"a": 1}]'], ['[{"a": 2}]']]),
        ('{"a": 1, "a": 2}', [["a", "a 2"], ["1", "2"]]),
        ('[["a", "b"], [1.0, "x"]]', [["a", "b"], ["1.0", "x"]]),
        ('["a", "b"]\n[1.0, "x"]\n', [["a", "b"], ["1.0", "x"]]),
        ('# Cases\n{"a": 1}\n// More\n{"a": 2}\n', [["a"], ["1"], ["2"]]),
        ('```jsonl\n{"a": 1}\n```\n', [["a"], ["1"]]),
        ("```csv\na,b\n1,2\n```", [["a", "b"], ["1", "2"]]),
        ("q\r\r\nHello, you\r\r\nHi, there\r\r\n", [["q"], ["Hello, you"], ["Hi, there"]]),
        ('["cat", "dog"]', [["Column 1"], ["cat"], ["dog"]]),
    ],
)
def test_the_table_is_found_and_its_values_stay_as_typed(text, table):
    assert read(text) == table


@pytest.mark.parametrize(
    ("data", "choices", "table"),
    [
        ("city,2023\nRome,4\n", {"header": 1}, [["city", "2023"], ["Rome", "4"]]),
        ("cat\ndog\n", {"header": 0}, [["Column 1"], ["cat"], ["dog"]]),
        ("Pets\nname\ndog\n", {"skip": 1}, [["name"], ["dog"]]),
        ("name\n(text)\ndog\n", {"header": 1, "skip": 2}, [["name"], ["dog"]]),
        ("a,b\nc,d\n", {"delimiter": "none"}, [["a,b"], ["c,d"]]),
        ('a\tb\n"Hi" I said\tx\n', {"plain_quotes": True}, [["a", "b"], ['"Hi" I said', "x"]]),
        ("имя\nЯн\n".encode("cp1251"), {"encoding": "cp1251"}, [["имя"], ["Ян"]]),
    ],
)
def test_a_correction_is_followed(data, choices, table):
    assert read(data, **choices) == table


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('a,b\n"x\ny",2\n1,Hello, you\n', "Line 4 has 3 cells, but the header on line 1 has 2"),
        ('sep=,\na,b\n1,"open\n2,3\n', "quote that opens a cell in the row on line 3"),
        ("a,b\n", "no rows below line 1"),
        (" \n\n", "no rows"),
        ("[]", "no rows"),
        ('{"a": 1}\n{"a": 2\n{"a": 3}\n', "Line 2 is not valid JSON"),
        ("{'a': 1}\n", "Line 1 is not valid JSON"),
        ('[{"a": 1},\n{"a": 2}', "Line 2 is not valid JSON"),
        ('{"a": 1}\n[2]\n', "line 2 is of another kind"),
        ('{"a": 1}\n{"a": "\\ud800"}\n', "Line 2 holds U\\+D800"),
        ('{"a": "\\u0000"}', "Line 1 holds U\\+0000"),
        pytest.param("[" * 5000 + "]" * 5000, "nested too deeply", id="deep"),
        ("<html><table>", "web page"),
    ],
)
def test_a_refusal_names_the_cause(text, message):
    with pytest.raises(UnreadableError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("limit", "make", "message"),
    [
        ("DATASET_FILE_BYTES", lambda size: "a\n" + "x" * (size - 2), "larger than"),
        ("DATASET_ROWS", lambda size: "a\n" + "x\n" * size, "more than 20 rows"),
        ("DATASET_ROWS", lambda size: '{"a": 1}\n' * size, "more than 20 rows"),
        ("DATASET_EMPTY_ROWS", lambda size: "a\nx\n" + "\n" * size, "empty rows"),
        ("DATASET_COLUMNS", lambda size: "a," * size + "\n" + "1," * size, "Line 1 has more than 20 columns"),
        ("DATASET_COLUMNS", lambda size: json.dumps(dict.fromkeys(range(size), 1)), "more than 20 columns"),
        ("DATASET_JSON_ROW_CHARACTERS", lambda size: '{"a":1}\n{"a":"' + "x" * (size - 8) + '"}', "line 2 is longer"),
        ("CELL_CHARACTERS", lambda size: "a\n" + "x" * size, "line 2 is longer than 20"),
    ],
)
def test_a_limit_is_reached_but_not_passed(monkeypatch, limit, make, message):
    read("a\nx\n")
    monkeypatch.setattr(limits, limit, 20)
    assert len(read(make(20))) > 1
    with pytest.raises(UnreadableError, match=message):
        read(make(21))


PIECES = [*',;\t"\n\n {}[]:a1.', "sep=;\n", '{"a":', '"b"', "x y."]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    text=st.lists(st.sampled_from(PIECES), max_size=25).map("".join),
    header=st.none() | st.integers(0, 3),
    skip=st.none() | st.integers(0, 3),
)
def test_any_text_gives_a_whole_table_or_a_message(text, header, skip):
    with suppress(UnreadableError):
        columns, *rows = read(text, encoding="utf-8", header=header, skip=skip)
        assert len(set(columns)) == len(columns) > 0
        assert {len(row) for row in rows} == {len(columns)}


def test_a_long_json_file_is_read_whole_and_a_late_mistake_keeps_its_line():
    rows = [[str(number), "é" * (number % 900)] for number in range(6000)]
    lines = [json.dumps({"id": id, "text": text}, ensure_ascii=False) for id, text in rows]
    assert read("\n".join(lines)) == [["id", "text"], *rows]

    lines[400] = '{"id": oops}'
    with pytest.raises(UnreadableError, match="Line 401 is not valid JSON at character 8"):
        read("\n".join(lines))
