"""The old structured prompts: a table of named columns. Each test example becomes a branch."""

from django.utils.translation import gettext as _

from playground.gemini.json_types import JsonObject, as_list, as_object, as_objects, as_text
from playground.transfer.document import Document
from playground.transfer.readers.leftovers import note_left_out, unknown_names


def add_examples(document: Document, prompt: JsonObject) -> None:
    table = as_object(prompt["dataPrompt"])
    labels = {
        as_text(each.get("columnId")): as_text(each.get("displayName")) for each in as_objects(table.get("columns"))
    }
    for example in as_objects(prompt.get("testExamples")):
        cells = as_object(example.get("inputBindings")).items()
        lines = [f"{labels.get(id, '').rstrip(': ')}: {cell}".removeprefix(": ") for id, cell in cells if as_text(cell)]
        if not lines:
            continue
        line = Document(settings=document.settings) if document.turns else document
        line.add_prompt([{"text": "\n".join(lines)}])
        answers = (
            as_text(each) or as_text(as_object(each).get("text")) for each in as_list(example.get("modelResponses"))
        )
        if answer := "\n\n".join(filter(None, answers)):
            line.add_reply([{"text": answer}])
        if line is not document:
            document.branches.append(line)
    document.note(_("This was a structured prompt. Each of its test examples became a branch."))
    note_left_out(document, unknown_names(table, ("columns",)))
