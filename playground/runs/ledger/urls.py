from django.urls import path

from playground.runs.ledger import views

app_name = "ledger"
urlpatterns = [path("<uuid:id>/", views.edit_budget, name="budget")]
