from django.urls import include, path

urlpatterns = [
    path("", include("playground.workbench.urls")),
    path("accounts/", include("playground.accounts.urls")),
    path("connections/", include("playground.connections.urls")),
    path("conversations/", include("playground.conversations.urls")),
    path("files/", include("playground.files.urls")),
    path("schemas/", include("playground.schemas.urls")),
]
