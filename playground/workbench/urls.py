from django.urls import path, register_converter

from playground.core.converters import IdConverter
from playground.workbench.views import calls, commands, functions, news, page, replies, sources

register_converter(IdConverter, "id")

app_name = "workbench"
urlpatterns = [
    path("", page.new, name="new"),
    path("c/<uuid:id>/", page.conversation, name="conversation"),
    path("c/<uuid:id>/news/", news.news, name="news"),
    path("model-choices/", page.models, name="models"),
    path("draft/", commands.save_draft, name="draft"),
    path("run/", commands.run, name="run"),
    path("turns/<id:id>/branch/", page.earlier_turns, name="earlier_turns"),
    path("turns/<id:id>/switch/", page.switch_branch, name="switch_branch"),
    path("runs/<id:id>/retry/", commands.retry, name="retry"),
    path("runs/<id:id>/seen/", replies.seen, name="seen"),
    path("runs/<id:id>/stop/", replies.stop, name="stop"),
    path("runs/<id:id>/calls/", calls.results_form, name="results_form"),
    path("runs/<id:id>/calls/answer/", commands.answer, name="answer"),
    path("runs/<id:id>/calls/reopen/", calls.reopen, name="reopen_calls"),
    path("functions/", functions.listing, name="functions"),
    path("functions/edit/", functions.edit, name="edit_function"),
    path("functions/save/", functions.save, name="save_function"),
    path("functions/remove/", functions.remove, name="remove_function"),
    path("runs/<id:id>/text/<id:candidate>/", replies.text, name="text"),
    path("runs/<id:id>/report/", sources.report, name="report"),
    path("runs/<id:id>/suggestions/<id:candidate>/", sources.suggestions, name="suggestions"),
    path("runs/<id:id>/details/", replies.details, name="details"),
]
