from django.urls import path

from playground.conversations import sharing_views, tidying_views, views

app_name = "conversations"
urlpatterns = [
    path("more/", views.more, name="more"),
    path("<uuid:id>/rename/", views.rename, name="rename"),
    path("<uuid:id>/delete/", tidying_views.delete, name="delete"),
    path("<uuid:id>/restore/", tidying_views.restore, name="restore"),
    path("<uuid:id>/destroy/", tidying_views.destroy, name="destroy"),
    path("<uuid:id>/shelve/", tidying_views.shelve, name="shelve"),
    path("archived/", tidying_views.archived, name="archived"),
    path("trash/", tidying_views.trashed, name="trash"),
    path("trash/empty/", tidying_views.empty_trash, name="empty_trash"),
    path("<uuid:id>/team/", sharing_views.team, name="team"),
    path("<uuid:id>/fork/", sharing_views.fork, name="fork"),
]
