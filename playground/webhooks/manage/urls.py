from django.urls import path

from playground.webhooks.manage.views import buttons, pages, refreshing
from playground.webhooks.models import State

urlpatterns = [
    path("", pages.webhook_list, name="list"),
    path("new/", pages.new, name="new"),
    path("refresh/", refreshing.refresh, name="refresh"),
    path("unclaimed/<uuid:connection_id>/take-over/", refreshing.take_over, name="take_over"),
    path("unclaimed/<uuid:connection_id>/delete/", refreshing.delete_unclaimed, name="delete_unclaimed"),
    path("<uuid:id>/", pages.detail, name="detail"),
    path("<uuid:id>/edit/", pages.edit, name="edit"),
    path("<uuid:id>/refresh/", buttons.fetch, name="fetch"),
    path("<uuid:id>/enable/", buttons.set_state, {"state": State.ENABLED}, name="enable"),
    path("<uuid:id>/disable/", buttons.set_state, {"state": State.DISABLED}, name="disable"),
    path("<uuid:id>/ping/", buttons.ping, name="ping"),
    path("<uuid:id>/rotate/", buttons.rotate, name="rotate"),
    path("<uuid:id>/delete/", buttons.delete, name="delete"),
]
