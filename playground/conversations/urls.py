from django.urls import path

from playground.conversations import views

app_name = "conversations"
urlpatterns = [
    path("more/", views.more, name="more"),
    path("<uuid:id>/rename/", views.rename, name="rename"),
    path("<uuid:id>/delete/", views.delete, name="delete"),
]
