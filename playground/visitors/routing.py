from django.urls import path

from playground.visitors.socket import VisitorSocket

socket_routes = [path("s/<slug:token>/try/socket/", VisitorSocket.as_asgi())]
