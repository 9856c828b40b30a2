"""AI Studio saves each branch as a file of its own. This puts them together again."""

import re
from collections import Counter, defaultdict

from django.utils.translation import gettext as _

from playground.gemini.prompts import prompt_text
from playground.transfer.document import Document


def with_branches_joined(documents: list[Document]) -> list[Document]:
    linked = {at: each for at, each in enumerate(documents) if each.lineage.parents or each.lineage.children}
    titles = Counter(_plain(each.title) for each in linked.values())
    keys = {at: _keys(each, titles) for at, each in linked.items()}
    holders = defaultdict(list)
    for at, of_document in keys.items():
        for key in of_document:
            holders[key].append(at)
    joined = set()
    for start in linked:
        if start not in keys:
            continue
        family, waiting = [], [start]
        while waiting:
            if (at := waiting.pop()) in keys:
                family.append(at)
                waiting += [other for key in keys.pop(at) for other in holders.pop(key, ())]
        root, *branches = sorted(family, key=lambda at: (bool(linked[at].lineage.parents), at))
        _join(linked[root], [linked[at] for at in branches])
        joined.update(branches)
    return [each for at, each in enumerate(documents) if at not in joined]


def _keys(document: Document, titles: Counter[str]) -> list[tuple[str, ...]]:
    """A file does not hold its own id, so it is found by its name, and among namesakes by its first prompt too."""
    links = document.lineage.parents | document.lineage.children
    opening = next((prompt_text(turn.content) for turn in document.turns if turn.role == "user"), "")
    names = filter(None, map(_plain, (document.title, *links.values())))
    return [*((id,) for id in links if id), *((name, opening if titles[name] > 1 else "") for name in names)]


def _plain(name: str) -> str:
    """Drive replaces some punctuation in the names of downloads."""
    return re.sub(r"[\W_]+", "", name).casefold()


def _join(root: Document, branches: list[Document]) -> None:
    root.branches += branches
    for branch in branches:
        root.note(_("“%(title)s” became a branch of this conversation.") % {"title": branch.title})
    if not branches:
        root.note(_("AI Studio keeps this prompt's other branches in other files. Import them together to join them."))
