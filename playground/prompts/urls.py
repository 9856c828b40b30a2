from django.urls import path

from playground.prompts.views import commands, pages, saving

app_name = "prompts"
urlpatterns = [
    path("", pages.library, name="list"),
    path("offer/", saving.offer, name="offer"),
    path("save/", saving.save, name="save"),
    path("<uuid:id>/", pages.detail, name="detail"),
    path("<uuid:id>/diff/", pages.diff, name="diff"),
    path("<uuid:id>/rename/", commands.rename, name="rename"),
    path("<uuid:id>/move/", commands.move, name="move"),
    path("<uuid:id>/delete/", commands.delete, name="delete"),
    path("versions/<int:id>/", pages.version, name="version"),
    path("versions/<int:id>/open/", commands.open_version, name="open"),
    path("versions/<int:id>/restore/", commands.restore, name="restore"),
]
