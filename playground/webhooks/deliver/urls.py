from django.urls import path

from playground.webhooks.deliver import views

urlpatterns = [
    path("<uuid:id>/deliveries/", views.deliveries, name="deliveries"),
    path("<uuid:id>/deliveries/<uuid:message>/again/", views.send_again, name="send_again"),
]
