from django.urls import path

from playground.schemas import views

app_name = "schemas"

urlpatterns = [
    path("builder/", views.builder, name="builder"),
    path("check/", views.check, name="check"),
    path("infer/", views.infer, name="infer"),
]
