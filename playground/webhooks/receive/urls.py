from django.urls import path, re_path

from playground.webhooks.receive import endpoint, views

urlpatterns = [
    path("inbox/", views.inbox, name="inbox"),
    path("inbox/received/", views.received, name="inbox_received"),
    path("inbox/address/", views.replace_address, name="replace_inbox_address"),
    # Senders follow no redirects, so the slash is optional.
    re_path(r"^in/(?P<token>[A-Za-z0-9_-]+)/?$", endpoint.receive, name="receive"),
]
