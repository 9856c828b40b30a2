from django.urls import path

from playground.inspector.views import after, before

app_name = "inspector"
urlpatterns = [
    path("next-request/", before.preview, name="preview"),
    path("next-request/body/", before.preview_body, name="preview_body"),
    path("next-request/count/", before.count, name="count"),
    path("next-request/estimate/", before.estimate, name="estimate"),
    path("runs/<id:id>/request/", after.request_of, name="request"),
    path("runs/<id:id>/request/body/", after.request_body, name="request_body"),
    path("runs/<id:id>/timeline/", after.timeline, name="timeline"),
    path("runs/<id:id>/timeline/<id:position>/", after.event, name="event"),
    path("runs/<id:id>/events/", after.events, name="events"),
]
