from django.urls import include, path

app_name = "evaluations"
urlpatterns = [
    path("", include("playground.evaluations.setup.urls")),
    path("<uuid:id>/", include("playground.evaluations.results.urls")),
]
