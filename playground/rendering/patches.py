"""The ops that turn one HTML string into another. static/js/text-patches.js applies them.

[rewind, depth, html]        Take `rewind` units off the end (an element or a UTF-16 code unit of text is one), then
                             carry on writing `html` inside `depth` open elements. Closing tags at its end are left out.
[]                           The text is complete. Only replacements follow.
[path, index, count, html]   In the element that `path` leads to by child node indexes, replace `count` child nodes.

The HTML is always in serialised form: every element is closed, and "<" and ">" appear only around tags.
"""

import re
from bisect import bisect_left
from collections import defaultdict

TextOp = list[int | str | list[int]]

_TAG = re.compile(r"<[^>]*>")
_ENTITY = re.compile(r"&\w+;")
_VOID_TAGS = ("<br>", "<hr>")
# Each level reads its HTML again, and small elements are cheaper to send than to address.
_MAX_COMPARED_DEPTH = 5
_MIN_COMPARED_CHARS = 400


def content_end(html: str) -> int:
    """Where the closing tags at the end begin."""
    end = len(html)
    while end and html[end - 1] == ">" and html[(start := html.rfind("<", 0, end)) + 1] == "/":
        end = start
    return end


def rewrite_end(old: str, new: str) -> list[TextOp]:
    """Ops for a container whose HTML ends with `old`, and should end with `new` instead."""
    if old == new:
        return []
    shared = _shared_start(old, new)
    removed = old[shared:]
    closed = removed.count("</")
    opened = removed.count("<") - closed
    text = _TAG.sub("", removed)
    rewind = opened + (len(_ENTITY.sub("&", text).encode("utf-16-le")) // 2 if text else 0)
    depth = closed - opened + (sum(map(removed.count, _VOID_TAGS)) if opened else 0)
    return [[rewind, depth, new[shared : content_end(new)]]]


def _shared_start(old: str, new: str) -> int:
    """The length of the common start, without half a tag or entity."""
    low = old.rfind("</", 0, content_end(old) + 2)
    if low < 0 or not new.startswith(old[:low]):
        low = 0
    high = min(len(old), len(new))
    while low < high:
        middle = (low + high + 1) // 2
        if new.startswith(old[low:middle], low):
            low = middle
        else:
            high = middle - 1
    if (tag := old.rfind("<", 0, low)) > old.rfind(">", 0, low):
        return tag
    entity = old.rfind("&", 0, low)
    return entity if entity > old.rfind(";", 0, low) else low


def replace_differences(old: str, new: str, path: tuple[int, ...] = ()) -> list[TextOp]:
    """Ops that turn the content `old` into `new`, and leave alone the nodes that are in both."""
    if old == new:
        return []
    old_nodes, new_nodes = _child_nodes(old), _child_nodes(new)
    ops: list[TextOp] = []
    for index, before, after in _differing_runs(old_nodes, new_nodes):
        if len(before) == len(after) and all(map(_worth_entering, before, after)) and len(path) < _MAX_COMPARED_DEPTH:
            for offset, (old_node, new_node) in enumerate(zip(before, after, strict=True)):
                ops += replace_differences(_content(old_node), _content(new_node), (*path, index + offset))
        else:
            ops.append([list(path), index, len(before), "".join(after)])
    return ops


def _differing_runs(old: list[str], new: list[str]) -> list[tuple[int, list[str], list[str]]]:
    """(index in new, old nodes, new nodes) for each stretch that differs. Linear, where difflib can be quadratic."""
    places = defaultdict(list)
    for index, node in enumerate(old):
        places[node].append(index)
    runs = []
    old_start = new_start = 0
    for index, node in enumerate(new):
        candidates = places.get(node, [])
        nearest = bisect_left(candidates, old_start)
        # A far-off twin, such as a later <hr>, is a coincidence.
        if nearest == len(candidates) or candidates[nearest] - old_start > 2 * (index - new_start) + 16:
            continue
        match = candidates[nearest]
        if (old_start, new_start) != (match, index):
            runs.append((new_start, old[old_start:match], new[new_start:index]))
        old_start, new_start = match + 1, index + 1
    if old[old_start:] or new[new_start:]:
        runs.append((new_start, old[old_start:], new[new_start:]))
    return runs


def _child_nodes(html: str) -> list[str]:
    nodes = []
    depth = start = 0
    for match in _TAG.finditer(html):
        if depth == 0:
            nodes.append(html[start : match.start()])
            start = match.start()
        tag = match[0]
        if tag[1] == "/":
            depth -= 1
        elif not tag.startswith(_VOID_TAGS):
            depth += 1
        if depth == 0:
            nodes.append(html[start : match.end()])
            start = match.end()
    return [node for node in (*nodes, html[start:]) if node]


def _worth_entering(old: str, new: str) -> bool:
    return len(new) >= _MIN_COMPARED_CHARS and new[0] == "<" and old.startswith(new[: new.index(">") + 1])


def _content(element: str) -> str:
    return element[element.index(">") + 1 : element.rindex("<")]
