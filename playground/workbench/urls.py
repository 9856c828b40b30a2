from django.urls import path

from playground.workbench.views import commands, page, replies

app_name = "workbench"
urlpatterns = [
    path("", page.new, name="new"),
    path("c/<uuid:id>/", page.conversation, name="conversation"),
    path("model-choices/", page.models, name="models"),
    path("draft/", commands.save_draft, name="draft"),
    path("run/", commands.run, name="run"),
    path("turns/<int:id>/branch/", page.earlier_turns, name="earlier_turns"),
    path("turns/<int:id>/switch/", page.switch_branch, name="switch_branch"),
    path("runs/<int:id>/retry/", commands.retry, name="retry"),
    path("runs/<int:id>/stop/", replies.stop, name="stop"),
    path("runs/<int:id>/text/<int:candidate>/", replies.text, name="text"),
    path("runs/<int:id>/details/", replies.details, name="details"),
]
