from django.urls import URLPattern, path

from playground.sharing.access import View, link_view
from playground.sharing.views import audience, owner

_SHOWN: list[tuple[str, View, str, dict[str, bool]]] = [
    ("", audience.page, "page", {}),
    ("earlier/<id:last>", audience.earlier, "earlier", {}),
    ("download", audience.download, "download", {}),
    ("files/<uuid:id>", audience.file, "file", {}),
    ("files/<uuid:id>/thumbnail", audience.file, "thumbnail", {"thumbnail": True}),
]
_DIALOG = "share/<uuid:conversation_id>/<id:tip>/"

app_name = "sharing"
urlpatterns: list[URLPattern] = [
    *(path(f"s/<slug:token>/{rest}", link_view(view), extra, name=name) for rest, view, name, extra in _SHOWN),
    path("s/<slug:token>/check", link_view(audience.check), name="check"),
    path(_DIALOG, owner.dialog, name="dialog"),
    *(
        path(f"{_DIALOG}<slug:shown>/{rest}", owner.preview_of(view), extra, name=f"preview_{name}")
        for rest, view, name, extra in _SHOWN
    ),
    path("links/<uuid:id>/revoke/", owner.revoke, name="revoke"),
    path("links/<uuid:id>/qr/", owner.qr_code, name="qr_code"),
]
