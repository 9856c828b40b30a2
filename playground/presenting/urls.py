from django.urls import include, path

from playground.presenting.views import following, leading, questions, stage

app_name = "presenting"

_presenter = [
    path("", stage.present, name="present"),
    path("files/<uuid:attachment>", stage.file, name="file"),
    path("files/<uuid:attachment>/thumbnail", stage.file, {"thumbnail": True}, name="thumbnail"),
    path("<id:tip>/outline", stage.outline, name="outline"),
    path("<id:tip>/steps/<id:turn>", stage.step, name="step"),
    path("<id:tip>/ask", questions.ask, name="ask"),
    path("<id:tip>/links", leading.links, name="links"),
    path("links/<uuid:link_id>/code", leading.code, name="code"),
    path("links/<uuid:link_id>/position", leading.position, name="position"),
]
urlpatterns = [
    path("c/<uuid:id>/present/", include(_presenter)),
    path("s/<slug:token>/follow", following.follow, name="follow"),
    path("s/<slug:token>/steps/<id:turn>", following.step, name="followed_step"),
]
