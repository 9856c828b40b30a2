import pytest

from playground.gemini.estimates import FileSize, estimate_input_tokens, estimate_tokens
from playground.gemini.prompts import inline_part, linked_part, prompt_content
from playground.gemini.protocols import ADAPTERS
from playground.gemini.seam import Message
from playground.gemini.settings import Settings


@pytest.mark.parametrize("protocol", ADAPTERS)
def test_text_instruction_files_and_links_all_count(protocol):
    parts = [inline_part("a", "image/png"), inline_part("b", "text/plain"), linked_part("https://x.example/v", "")]
    settings = Settings(protocol=protocol, system_instruction="word" * 500)
    request = ADAPTERS[protocol].build_request(settings, [Message("user", prompt_content("word" * 1000, parts))])
    files = {"a": FileSize("image/png", 9_000_000), "b": FileSize("text/plain", 8000)}
    assert estimate_input_tokens(request, files) == pytest.approx(500 + 1000 + 1120 + 2000 + 10_000, abs=40)


def test_other_scripts_take_more_tokens_and_signatures_none():
    assert estimate_tokens({"text": "今天北京的天气很好", "thoughtSignature": "x" * 9000}, {}) == 9
