from django.urls import path

from playground.snippets import views

app_name = "snippets"
urlpatterns = [
    path("code/", views.for_form, name="form"),
    path("runs/<int:id>/code/", views.for_run, name="run"),
]
