from django.urls.converters import IntConverter


class IdConverter(IntConverter):
    """A number that a database's integer column can hold."""

    regex = "[0-9]{1,18}"
