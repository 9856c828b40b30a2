from django.urls import path

from playground.evaluations.results.socket import ResultsSocket

socket_routes = [path("evaluations/<uuid:id>/socket/", ResultsSocket.as_asgi())]
