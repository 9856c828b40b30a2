from django.urls import path

from playground.conversations import sharing_views, views

app_name = "conversations"
urlpatterns = [
    path("more/", views.more, name="more"),
    path("<uuid:id>/rename/", views.rename, name="rename"),
    path("<uuid:id>/delete/", views.delete, name="delete"),
    path("<uuid:id>/team/", sharing_views.team, name="team"),
    path("<uuid:id>/fork/", sharing_views.fork, name="fork"),
]
