from django.urls import path

from playground.visitors.views import managing, reading, trying

app_name = "visitors"
urlpatterns = [
    path("s/<slug:token>/try", trying.page, name="try"),
    path("s/<slug:token>/try/state", trying.state, name="state"),
    path("s/<slug:token>/try/send", trying.send, name="send"),
    path("s/<slug:token>/try/stop", trying.stop, name="stop"),
    path("s/<slug:token>/try/start-over", trying.start_over, name="start_over"),
    path("try-it/<uuid:id>/", managing.manage, name="manage"),
    path("try-it/<uuid:id>/cost/", managing.cost, name="cost"),
    path("try-it/<uuid:id>/off/", managing.turn_off, name="turn_off"),
    path("try-it/<uuid:id>/delete-threads/", reading.delete_all, name="delete_all"),
    path("try-it/threads/<uuid:id>/", reading.thread, name="thread"),
    path("try-it/threads/<uuid:id>/delete/", reading.delete, name="delete"),
    path("try-it/threads/<uuid:id>/files/<uuid:attachment_id>", reading.file, name="file"),
    path(
        "try-it/threads/<uuid:id>/files/<uuid:attachment_id>/thumbnail",
        reading.file,
        {"thumbnail": True},
        name="thumbnail",
    ),
]
