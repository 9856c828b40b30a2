"""A branch as one HTML file that needs no script, server or network."""

import base64
import re
from collections.abc import Sequence
from pathlib import Path

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.html import escape
from django.utils.safestring import mark_safe

from playground.core import limits
from playground.files.models import Attachment
from playground.files.storage import read_span, thumbnail_path
from playground.files.wav import Samples, is_bare
from playground.gemini.reply import Status
from playground.runs.models import Run
from playground.sharing.branch import branch_of, entries_for, instructions_of, shown_files
from playground.sharing.copies import shared_copy
from playground.sharing.models import Link

STYLESHEETS = ("tokens", "base", "controls", "surfaces", "reply", "prose", "attachments", "calls", "tools", "link")
ICONS = "vendor/lucide-static/icons.css"

# These read the product's own markup, in which a user's or a model's "<" is always escaped.
_BUTTON = re.compile(r"<button\b.*?</button>", re.DOTALL)
_FILE_TAG = re.compile(r'<(a|img|audio|video)\b([^<>]*?) (?:src|href)="files/([\w-]{36})(/thumbnail)?"([^<>]*)>')
# A lazy picture is missing from a printout.
_LAZY = ' loading="lazy"'


class Media:
    """Puts files into the page as data: URLs, in the order shown, for as long as they fit."""

    def __init__(self, files: dict[str, Attachment]) -> None:
        self._files = files
        self._room = limits.EXPORT_MEDIA_BYTES
        self.too_large: dict[str, Attachment] = {}
        self.withheld: dict[str, Attachment] = {}

    def inline(self, tag: re.Match[str]) -> str:
        name, before, id, is_thumbnail, after = tag.groups()
        file = self._files.get(id)
        # Showing or playing a file takes its bytes once. Only one that is neither is offered for saving.
        if name == "a" and (not file or file.is_picture or file.is_playable or "attachment-chip" not in before):
            return f"<a{before}{after}>"
        url = self._thumbnail(file) if file and is_thumbnail else file and self._content(file)
        if not (file and url):
            return f"<{name}{before}{after}>" if name == "a" else f"<{name} hidden{before}{after}>"
        if name == "a":
            return f'<a{before} href="{url}" download="{escape(file.name)}">'
        return f'<{name}{before} src="{url}"{after.replace(_LAZY, "")}>'

    def _thumbnail(self, file: Attachment) -> str:
        return _data_url("image/webp", read_span(thumbnail_path(file.digest), range(limits.MEGABYTE)))

    def _content(self, file: Attachment) -> str:
        clean = file if file.size > limits.EXPORT_MEDIA_BYTES else shared_copy(file)
        if clean is None or clean.size > self._room:
            (self.too_large if clean else self.withheld)[str(file.pk)] = file
            return ""
        self._room -= clean.size
        data = clean.read()
        if is_bare(file.mime_type, data[:4]):
            wav = Samples(lambda span: data[span.start : span.stop], len(data), file.mime_type)
            return _data_url("audio/wav", wav.read(range(wav.size)))
        return _data_url(file.inline_type or "application/octet-stream", data)


def branch_as_file(link: Link) -> str:
    branch = branch_of(link)
    turns: str = render_to_string("sharing/_turns.html", {"entries": entries_for(link, branch), "is_file": True})
    media = Media(shown_files(link, branch))
    # Paper has no folds to open.
    turns = _BUTTON.sub("", turns).replace("<details ", "<details open ")
    context = {
        "link": link,
        "styles": mark_safe(styles_for(turns)),
        "turns": mark_safe(_FILE_TAG.sub(media.inline, turns)),
        "instructions": instructions_of(link, branch),
        "media": media,
        "megabytes": limits.EXPORT_MEDIA_BYTES // limits.MEGABYTE,
        "is_unfinished": Run.objects.filter(pk=link.tip_id, status=Status.RUNNING).exists(),
        "saved_at": timezone.now(),
        "is_file": True,
    }
    return render_to_string("sharing/file.html", context)


def styles_for(markup: str, stylesheets: Sequence[str] = STYLESHEETS) -> str:
    used = {"icon-chevron-right", *re.findall(r"icon-[a-z0-9-]+", markup)}
    icons = [rule for rule in _static_text(ICONS).splitlines() if rule[1:].partition("{")[0] in used]
    return "\n".join([*(_static_text(f"css/{name}.css") for name in stylesheets), *icons])


def _static_text(name: str) -> str:
    return Path(str(finders.find(name))).read_text(encoding="utf-8")


def _data_url(mime_type: str, data: bytes) -> str:
    return f"data:{mime_type};base64,{base64.b64encode(data).decode()}"
