import pytest

WESTERN = "name,city,price\nJosé,Zürich,3 €\n“Zoë”,Besançon,4 €\n"
CHINESE = "姓名,城市\n张三,北京\n李四,上海\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *[(WESTERN + CHINESE, name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")],
        (WESTERN, "cp1252"),
        ("Café\n", "cp1252"),
        (CHINESE, "gbk"),
        ("你好\n", "gbk"),
        ("今天台北的天氣很好，我們去公園散步。\n", "big5"),
        ("今日は東京の天気がとても良いです。\n", "cp932"),
        ("오늘 서울의 날씨가 매우 좋습니다.\n", "cp949"),
    ],
)
def test_text_reaches_the_model_as_a_clean_file_would(attach, text, encoding, newline):
    attachment = attach("table.csv", text.replace("\n", newline).encode(encoding))
    assert attachment.read() == text.encode()
    assert bool(attachment.guessed_encoding) != encoding.startswith("utf")


@pytest.mark.parametrize(
    "text",
    [
        "é",
        "😀 ✓ ─│┌┐",
        "+AGE- a+b ~{ab~}",
        '<meta charset="gbk">你好',
        "# coding: latin-1\né = 1",
        "x" * 300_000 + "é你",
    ],
    ids=lambda text: ascii(text[-12:]),
)
def test_utf8_is_never_taken_for_another_encoding(attach, text):
    assert attach("a.txt", text.encode()).read() == text.encode()
