from django.urls import path

from playground.sharing.socket import LinkSocket

socket_routes = [path("s/<slug:token>/socket/", LinkSocket.as_asgi())]
