from functools import cache

from django import template
from django.urls import reverse
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from playground.core import limits
from playground.files.models import Attachment
from playground.files.options_form import describe
from playground.files.url_form import UrlForm

register = template.Library()
register.filter("describe_options", describe)


@register.filter
def is_web_address(uri: str) -> bool:
    return uri.lower().startswith(("https://", "http://"))


@register.simple_tag(takes_context=True)
def file_url(context: template.Context, attachment: Attachment, thumbnail: bool = False) -> str:
    """On a link's pages it is relative, so that one rendering serves every link."""
    if context.get("is_linked"):
        return f"files/{attachment.pk}{'/thumbnail' if thumbnail else ''}"
    return reverse("files:thumbnail" if thumbnail else "files:content", args=[attachment.pk])


@register.simple_tag
def attachment_limits() -> dict[str, int]:
    return {
        "bytes": limits.FILE_BYTES,
        "megabytes": limits.FILE_BYTES // limits.MEGABYTE,
        "count": limits.ATTACHMENTS_PER_PROMPT,
    }


@register.simple_tag
def attachment_url_form() -> SafeString:
    return _blank_url_form(get_language())


@cache
def _blank_url_form(language: str | None) -> SafeString:
    return UrlForm().render()
