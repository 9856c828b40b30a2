from django.urls import path

from playground.files import views

app_name = "files"
urlpatterns = [
    path("upload/", views.upload, name="upload"),
    path("url/", views.attach_url, name="attach_url"),
    path("chips/", views.chips, name="chips"),
    path("<uuid:id>/", views.content, name="content"),
    path("<uuid:id>/options/", views.options, name="options"),
    path("<uuid:id>/options/form/", views.options_form, name="options_form"),
    path("<uuid:id>/thumbnail/", views.thumbnail, name="thumbnail"),
]
