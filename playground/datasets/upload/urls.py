from django.urls import path

from playground.datasets.upload import views

urlpatterns = [
    path("", views.upload, name="upload"),
    path("<uuid:id>/", views.preview, name="upload_preview"),
    path("<uuid:id>/discard/", views.discard, name="upload_discard"),
]
