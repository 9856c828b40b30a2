from django.urls import URLPattern, URLResolver, include, path

app_name = "datasets"
urlpatterns: list[URLPattern | URLResolver] = [
    path("upload/", include("playground.datasets.upload.urls")),
]
