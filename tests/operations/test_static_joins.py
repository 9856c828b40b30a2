import pytest

from playground.operations.static_joins import JOINED_SCRIPT, joined_scripts, joined_stylesheet


def test_a_stylesheet_takes_in_its_imports_in_order():
    files = {"css/all.css": '@import "a.css";\n@import "../b.css";\n', "css/a.css": "a {}", "b.css": "b {}"}
    assert joined_stylesheet("css/all.css", files.get) == "a {}\nb {}\n"


def test_a_joined_module_keeps_its_exports_and_one_loaded_later_keeps_its_file():
    files = {
        JOINED_SCRIPT: 'import "./page.js";',
        "js/page.js": 'import {\n  count as n,\n} from "../lib/state.js";\nimport("./later.js");',
        "lib/state.js": "export const count = 1;\nexport async function grow() {}",
    }
    joined = joined_scripts(files.get)
    assert joined.keys() == files.keys()
    assert 'const {\n  count: n,\n} = $load("lib/state.js");\nimport("./later.js");' in joined[JOINED_SCRIPT]
    assert joined["lib/state.js"] == (
        'import { $load } from "./../js/joined.js";\nexport const { count, grow } = $load("lib/state.js");\n'
    )


@pytest.mark.parametrize("line", ["export let n = 0;", "export default 1;", 'import * as a from "./a.js";', "await a;"])
def test_a_module_that_would_change_its_meaning_is_refused(line):
    with pytest.raises(ValueError, match=r"js/page\.js cannot be part"):
        joined_scripts({JOINED_SCRIPT: 'import "./page.js";', "js/page.js": line}.get)
