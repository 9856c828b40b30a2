from django.urls import path

from playground.compare.views import differences, lanes, repeating, running

app_name = "compare"
urlpatterns = [
    path("compare/", lanes.board, name="board"),
    path("compare/add/", lanes.add, name="add"),
    path("compare/choose/", lanes.choose, name="choose"),
    path("compare/remove/", lanes.remove, name="remove"),
    path("compare/keep/", lanes.keep, name="keep"),
    path("compare/round/", running.run, name="run"),
    path("compare/differences/", differences.differences, name="differences"),
    path("repeat/", repeating.offer, name="offer_repeat"),
    path("repeat/start/", repeating.start, name="repeat"),
    path("runs/<id:id>/variation/", repeating.variation, name="variation"),
]
