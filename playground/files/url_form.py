import re
from typing import Any
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from playground.accounts.models import User
from playground.core import limits
from playground.files import media_types
from playground.files.models import Attachment
from playground.files.names import clean_name

YOUTUBE_HOST = re.compile(r"(.+\.)?(youtube\.com|youtube-nocookie\.com|youtu\.be)")
TYPE_GROUPS = [
    (_("Image"), media_types.IMAGES),
    (_("Document"), media_types.DOCUMENTS),
    (_("Video"), media_types.VIDEO),
    (_("Audio"), media_types.AUDIO),
    (_("Text"), media_types.TEXT),
]


def type_choices() -> list[tuple[Any, Any]]:
    choices: list[tuple[Any, Any]] = [("", _("Tell from the URL"))]
    for group, types in TYPE_GROUPS:
        labels: dict[str, str] = {}
        for extension, mime_type in types.items():
            labels.setdefault(mime_type, extension.upper())
        choices.append((group, list(labels.items())))
    return choices


class UrlForm(forms.Form):
    """A URL for the model's provider to read. This server never opens it."""

    uri = forms.CharField(
        label=_("URL"),
        max_length=limits.FILE_URL_CHARACTERS,
        help_text=_("A YouTube video, a public https:// file, a gs:// object or a Files API URI. Gemini fetches it."),
        widget=forms.TextInput({"inputmode": "url", "autocomplete": "off", "spellcheck": "false", "autofocus": True}),
    )
    mime_type = forms.ChoiceField(label=_("File type"), choices=type_choices, required=False)

    def __init__(self, data: QueryDict | None = None) -> None:
        super().__init__(data, auto_id="attach-%s")

    def clean_uri(self) -> str:
        uri: str = self.cleaned_data["uri"]
        if YOUTUBE_HOST.fullmatch(uri.partition("/")[0].lower()):
            uri = f"https://{uri}"
        url = _split(uri)
        if url is None or url.scheme not in ("https", "gs") or not url.hostname or not uri.isprintable():
            raise ValidationError(_("Enter a whole address that starts with https:// or gs://."), code="invalid")
        if url.username is not None:
            raise ValidationError(_("Take the user name and password out of the address."), code="credentials")
        return uri.replace(" ", "%20") if url.scheme == "https" else uri

    def clean(self) -> None:
        if self.errors or self.cleaned_data["mime_type"]:
            return
        url = urlsplit(self.cleaned_data["uri"])
        extension = "mp4" if _is_youtube(url) else media_types.extension_of(url.path)
        if extension in media_types.BY_EXTENSION:
            self.cleaned_data["mime_type"] = media_types.BY_EXTENSION[extension]
        else:
            self.add_error("mime_type", _("The address does not say what kind of file this is. Choose its type."))

    def save(self, owner: User) -> Attachment:
        url = urlsplit(self.cleaned_data["uri"])
        name = unquote(url.path).rstrip("/").rpartition("/")[2] or url.netloc
        if _is_youtube(url):
            name = f"YouTube {dict(parse_qsl(url.query)).get('v', name)}"
        return Attachment.objects.create(owner=owner, name=clean_name(name), **self.cleaned_data)


def _split(uri: str) -> SplitResult | None:
    try:
        return urlsplit(uri)
    except ValueError:
        return None


def _is_youtube(url: SplitResult) -> bool:
    return bool(YOUTUBE_HOST.fullmatch(url.hostname or ""))
