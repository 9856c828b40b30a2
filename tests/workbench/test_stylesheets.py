import re

from tests.support.server import ROOT

AROUND_THE_CONVERSATION = r"(?:\bhtml|\bbody|:root|\.shell|\.main|#main|\.transcript|#transcript|#turns)"


def test_no_rule_makes_each_patch_search_the_whole_conversation():
    """A :has() on an ancestor of the turns is tested again on every change, which made typing lag in long ones."""
    for stylesheet in (ROOT / "static" / "css").glob("*.css"):
        assert re.findall(rf"{AROUND_THE_CONVERSATION}(?::not\()?:has\(.*", stylesheet.read_text()) == []
