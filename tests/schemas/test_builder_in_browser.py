import json
import re

import pytest

expect = pytest.importorskip("playwright.sync_api").expect


class Builder:
    def __init__(self, page):
        self.page = page
        self.source = page.get_by_label("JSON schema")
        self.dialog = page.get_by_role("dialog")
        self.code = self.dialog.get_by_label("Schema text")

    def open(self, text=""):
        self.source.fill(text)
        self.page.get_by_role("button", name="Open the builder").click()
        expect(self.code).to_have_value(text)

    def row(self, index):
        self.dialog.locator("[data-part=fields]:not([inert])").wait_for()
        return self.dialog.locator(".schema-row").nth(index)

    def press(self, name):
        self.dialog.get_by_role("button", name=name).last.click()

    @property
    def compact(self):
        return re.sub(r"\s", "", self.source.input_value())


@pytest.fixture
def builder(page):
    page.goto("/")
    page.locator("details:has(schema-editor)").evaluate("details => { details.open = true }")
    return Builder(page)


def test_a_schema_is_built_field_by_field(builder):
    builder.open()
    builder.press("Add a field")
    builder.page.keyboard.type("mood\n")
    builder.row(1).get_by_label("Allowed values").fill("glad, very\nsad")
    builder.row(1).get_by_label("Nullable").check()
    builder.row(1).get_by_label("Description").fill("<b>how</b>")
    builder.press("Add a field")
    builder.page.keyboard.type("items")
    builder.row(2).get_by_label("Required").uncheck()
    builder.row(2).get_by_label("Type").select_option("array")
    builder.row(3).get_by_label("Type").select_option("object")
    builder.dialog.get_by_role("button", name="Add a field").first.click()
    builder.row(2).get_by_label("Move up").click()
    expect(builder.dialog.get_by_text("Valid schema")).to_be_visible()
    expect(builder.code).to_have_value(builder.source.input_value())
    builder.page.keyboard.press("Escape")

    expect(builder.page.get_by_role("button", name="Open the builder")).to_be_focused()
    item = {"type": "object", "properties": {"field": {"type": "string"}}, "required": ["field"]}
    mood = {"type": ["string", "null"], "enum": ["glad, very", "sad", None], "description": "<b>how</b>"}
    properties = {"items": {"type": "array", "items": item}, "mood": mood}
    expected = {"type": "object", "properties": properties, "required": ["mood"]}
    assert json.dumps(json.loads(builder.source.input_value())) == json.dumps(expected)
    expect(builder.page.locator("article[data-status]")).to_have_count(0)


def test_an_edit_keeps_everything_else_as_written(builder):
    text = (
        '{"$schema":"x","properties":{"b":{"maximum":1.50,"type":"number","minimum":-1E2},"10":{"$ref":"#/$defs/d"},'
        '"2":true,"__proto__":{"anyOf":[{"const":12345678901234567890}]}},"required":["b"],"$defs":{"d":{}}}'
    )
    builder.open(f"```json\n{text}\n```")
    builder.row(1).get_by_label("Field name").fill("10")
    expect(builder.row(1).get_by_text("no other field")).to_be_visible()
    builder.row(1).get_by_label("Field name").fill("c")
    assert builder.compact == text.replace('"b"', '"c"')
    builder.row(3).get_by_label("Remove the field").click()
    assert builder.compact == text.replace('"b"', '"c"').replace('"2":true,', "")


def test_the_chosen_dialect_is_written(builder):
    builder.page.locator("[name=schema_dialect][value=openapi]").check()
    builder.open()
    builder.press("Add a field")
    builder.row(1).get_by_label("Type").select_option("integer")
    builder.row(1).get_by_label("Nullable").check()
    builder.row(1).get_by_label("Allowed values").fill("1\n2")
    assert json.loads(builder.source.input_value()) == {
        "type": "OBJECT",
        "properties": {"field": {"type": "INTEGER", "nullable": True, "enum": ["1", "2"]}},
        "required": ["field"],
        "propertyOrdering": ["field"],
    }


def test_broken_json_is_pointed_at_and_left_alone(builder):
    broken = '{\n"title": "😀",}'
    builder.open(broken)
    builder.press("Line 2, column 13")
    expect(builder.code).to_be_focused()
    expect(builder.dialog.get_by_text("The fields are paused")).to_be_visible()
    assert builder.source.input_value() == broken
    builder.page.keyboard.press("Delete")
    builder.page.keyboard.insert_text(', "properties": {"city": {}}')
    expect(builder.row(1).get_by_label("Field name")).to_have_value("city")
    assert builder.source.input_value() == '{\n"title": "😀", "properties": {"city": {}}}'


def test_an_example_replaces_the_schema_and_undo_brings_it_back(builder):
    builder.open('{"type":  "string"}')
    builder.dialog.get_by_label("From an example").check()
    example = builder.dialog.get_by_label("Example", exact=True)
    example.fill("{'b': 1}")
    builder.press("Make the schema")
    expect(builder.dialog.get_by_text("not single quotes")).to_be_visible()
    example.fill('{"b": 1, "1": 2.0}')
    builder.press("Make the schema")
    expect(builder.dialog.get_by_text("Undo brings it back")).to_be_visible()
    assert '"properties":{"b":{"type":"integer"},"1":{"type":"number"}}' in builder.compact
    builder.press("Undo")
    expect(builder.source).to_have_value('{"type":  "string"}')
    expect(builder.row(0).get_by_label("Type")).to_have_value("string")


def test_the_fields_come_back_when_the_server_does(builder):
    builder.page.route("**/schemas/check/", lambda route: route.abort(), times=1)
    builder.open('{"properties": {"city": {}}}')
    expect(builder.dialog.get_by_text("did not answer")).to_be_visible()
    expect(builder.row(1).get_by_label("Field name")).to_have_value("city")


def test_two_editors_on_a_page_keep_to_their_own_text(builder):
    builder.page.locator("schema-editor").evaluate("""editor => {
      const second = editor.cloneNode(true);
      second.querySelector("label").remove();
      Object.assign(second.querySelector("textarea"), { id: "second", name: "" });
      editor.after(second);
    }""")
    builder.page.get_by_role("button", name="Open the builder").last.click()
    builder.dialog.get_by_role("button", name="Add a field").click()
    expect(builder.page.locator("#second")).to_have_value(re.compile("field"))
    expect(builder.source).to_have_value("")
