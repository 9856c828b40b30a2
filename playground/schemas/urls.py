from django.urls import path
from django.views.generic import TemplateView

app_name = "schemas"

urlpatterns = [
    path("builder/", TemplateView.as_view(template_name="schemas/builder.html"), name="builder"),
]
