from django.urls import path

from playground.search import views

app_name = "search"
urlpatterns = [
    path("search/", views.page, name="page"),
    path("search/dialog/", views.dialog, name="dialog"),
    path("search/results/", views.results, name="results"),
    path("search/turns/<id:id>/", views.turn, name="turn"),
]
