import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from playground.core import limits
from playground.datasets.columns import match
from playground.datasets.models import Dataset
from playground.datasets.pasting import read_block
from playground.datasets.rows import append_rows
from playground.files.models import Attachment


@pytest.mark.parametrize("value", ["007", " a\r\nb\n", "\0", "\ud800", "=1+1", '{"file": "x"}'])
def test_a_value_stays_as_typed(grid, value):
    assert grid.type(0, 0, "a", value)["problem"] == ""
    assert grid.client.get(grid.url("sheet")).json()["sheet"]["rows"][0]["cells"] == [value, "b"]


def test_a_cell_that_changed_meanwhile_is_not_overwritten(grid):
    grid.type(0, 0, "a", "theirs")
    outcome = grid.type(0, 0, "a", "mine")
    assert (outcome["isConflict"], outcome["now"]) == (True, "theirs")
    assert not grid.type(0, 0, "a", "theirs")["problem"]
    assert not grid.type(0, 1, "b", "beside it")["problem"]
    assert grid.cells[0] == ["theirs", "beside it"]


def test_an_older_page_finds_its_columns_after_one_is_deleted(grid):
    grid.post("delete_column", column=0)
    grid.post("add_column", name="notes")
    assert "deleted" in grid.type(0, 0, "a", "lost")["problem"]
    grid.type(0, 1, "b", "found")
    assert grid.cells == [["found", ""], ["", ""]]


def test_columns_need_names_of_their_own_and_one_must_stay(grid):
    assert "already" in grid.post("rename_column", column=0, name="expected")["problem"]
    assert "name" in grid.post("add_column", name=" ")["problem"]
    assert grid.post("rename_column", column=0, name="q")["sheet"]["columns"][0] == {"key": 0, "name": "q"}
    grid.post("delete_column", column=0)
    assert "at least one" in grid.post("delete_column", column=1)["problem"]


def test_a_row_is_deleted_only_as_it_was_seen(grid):
    assert "changed" in grid.post("delete_rows", rows=[{"id": grid.ids[0], "cells": ["", ""]}])["problem"]
    assert grid.post("delete_rows", rows=[{"id": grid.ids[0], "cells": ["a", "b"]}])["sheet"]["rowCount"] == 1
    assert grid.cells == [["c", ""]]


@pytest.mark.parametrize(
    ("text", "block"),
    [
        ("a\tb\r\n007\t\r\n", [["a", "b"], ["007", ""]]),
        ('"two\nlines, ""quoted"""\tx', [['two\nlines, "quoted"', "x"]]),
        ('"Hi," she said\t"Hi"\n5" disk\t"open', [['"Hi," she said', '"Hi"'], ['5" disk', '"open']]),
        ("a\n\nb\t", [["a"], [""], ["b", ""]]),
        ("", [[""]]),
    ],
)
def test_a_block_is_read_as_spreadsheets_copy_it(text, block):
    assert read_block(text) == block


def test_pasting_asks_before_it_replaces_and_grows_the_dataset(grid):
    command = {"row": grid.ids[0], "column": 1, "text": "1\t2\n3\n4\t5\n"}
    assert grid.post("paste", **command, replacing=0)["replacing"] == 1
    assert grid.cells == [["a", "b"], ["c", ""]]
    assert grid.post("paste", **command, replacing=1)["sheet"]["columns"][2]["name"] == "column 3"
    assert grid.cells == [["a", "1", "2"], ["c", "3", ""], ["", "4", "5"]]


def test_what_is_past_a_limit_changes_nothing(grid, monkeypatch):
    monkeypatch.setattr(limits, "DATASET_ROWS", 2)
    assert "at most 2 rows" in grid.post("paste", row=grid.ids[1], column=1, text="x\ty\nz", replacing=9)["problem"]
    assert "at most" in grid.type(0, 0, "a", "x" * (limits.CELL_CHARACTERS + 1))["problem"]
    assert grid.cells == [["a", "b"], ["c", ""]]


def test_a_file_is_readable_by_members_until_they_leave(grid, viewer, team):
    [file] = grid.put_file(1, 1, "")["files"].values()
    grid.client.force_login(viewer)
    assert grid.client.get(file["thumbnail"]).status_code == 200
    team.memberships.filter(user=viewer).delete()
    assert grid.client.get(file["thumbnail"]).status_code == 404


@pytest.mark.parametrize("removal", ["text", "row", "column", "dataset"])
def test_a_file_goes_with_its_cell(grid, removal):
    cell = grid.put_file(1, 1, "")["outcomes"][0]["now"]
    assert grid.put_file(1, 1, "")["outcomes"][0]["isConflict"]
    assert "empty" in grid.put_file(1, 1, cell, b"")["problem"]
    assert Attachment.objects.count() == 1
    {
        "text": lambda: grid.type(1, 1, cell, ""),
        "row": lambda: grid.post("delete_rows", rows=[{"id": grid.ids[1], "cells": ["c", cell]}]),
        "column": lambda: grid.post("delete_column", column=1),
        "dataset": lambda: grid.client.post(grid.url("delete")),
    }[removal]()
    assert not Attachment.objects.exists()


def test_a_page_takes_the_same_queries_however_long_the_dataset(grid):
    def last_page():
        with CaptureQueriesContext(connection) as queries:
            sheet = grid.client.get(grid.url("grid"), {"page": 999}).context["sheet"]
        return len(queries), sheet["rows"][-1]["cells"][0]

    last_page()
    queries, _ = last_page()
    append_rows(grid.dataset, ([str(number)] for number in range(1200)))
    assert last_page() == (queries, "1199")


def test_only_its_maker_or_the_teams_owner_takes_it_away(grid, editor, owner, team):
    grid.client.force_login(editor)
    grid.client.post(grid.url("settings"), {"name": "Renamed", "team": ""})
    assert Dataset.objects.values_list("name", "team").get() == ("Renamed", team.pk)
    Dataset.objects.update(owner=editor)
    grid.client.force_login(owner)
    grid.client.post(grid.url("settings"), {"name": "Mine", "team": ""})
    assert Dataset.objects.values_list("owner", "team").get() == (owner.pk, None)


def test_the_download_holds_no_formula_and_names_files(grid):
    grid.type(0, 0, "a", "=1+1")
    grid.put_file(1, 1, "")
    lines = grid.client.get(grid.url("download")).content.decode("utf-8-sig").splitlines()
    assert lines == ['"input","expected"', '"\'=1+1","b"', '"c","cat.png"']


def test_names_match_whatever_their_spelling():
    found = match(["first_name", "city", "ID", "age"], ["First Name", "ＣＩＴＹ", "id", "ID"])
    assert found == {"first_name": 0, "city": 1, "ID": 3, "age": None}
