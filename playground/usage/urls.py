from django.urls import path

from playground.usage import views

app_name = "usage"
urlpatterns = [path("usage/", views.page, name="page"), path("usage/download/", views.download, name="download")]
