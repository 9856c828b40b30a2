from django.urls import path

from playground.evaluations.setup import listing, views

urlpatterns = [
    path("", listing.listing, name="list"),
    path("new/", views.new, name="new"),
    path("new/redraw/", views.redraw, name="redraw"),
]
