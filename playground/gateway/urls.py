from django.urls import path

from playground.gateway.views import calls, tokens

app_name = "gateway"
urlpatterns = [
    path("api/", tokens.page, name="tokens"),
    path("api/tokens/<uuid:id>/revoke/", tokens.revoke_token, name="revoke"),
    path("api/captured/", calls.captured, name="captured"),
    path("api/captured/<id:id>/", calls.call, name="call"),
    path("api/captured/<id:id>/request/", calls.request_body, name="request"),
    path("api/captured/<id:id>/events/", calls.events, name="events"),
    path("api/captured/<id:id>/open/", calls.open_call, name="open"),
    path("api/captured/<id:id>/dataset/", calls.add_to_dataset, name="add_to_dataset"),
    path("api/captured/<id:id>/delete/", calls.delete, name="delete"),
]
