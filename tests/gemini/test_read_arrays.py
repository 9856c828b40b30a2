import json

import pytest

from playground.gemini.errors import UpstreamError
from playground.gemini.json_array import ArrayReader

VALUES = [{"text": 'a "}" 天 \\', "parts": [{}, []]}, {"b": ']\\"'}]
ARRAY = json.dumps(VALUES, indent=1, ensure_ascii=False).encode()


def test_an_array_reads_the_same_wherever_it_is_cut():
    for at in range(len(ARRAY)):
        reader = ArrayReader()
        assert [json.loads(text) for text in reader.feed(ARRAY[:at]) + reader.feed(ARRAY[at:])] == VALUES
        assert reader.close() == []


def test_an_unfinished_array_gives_its_whole_objects_and_is_a_cut():
    reader = ArrayReader()
    assert [json.loads(text) for text in reader.feed(ARRAY[:-6])] == VALUES[:1]
    with pytest.raises(UpstreamError, match="cut"):
        reader.close()
