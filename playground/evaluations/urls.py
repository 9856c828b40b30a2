from django.urls import include, path

app_name = "evaluations"
urlpatterns = [
    path("<uuid:id>/", include("playground.evaluations.results.urls")),
]
