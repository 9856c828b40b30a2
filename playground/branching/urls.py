from django.urls import URLPattern

app_name = "branching"
urlpatterns: list[URLPattern] = []
