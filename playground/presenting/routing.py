from django.urls import path

from playground.presenting.sockets import FollowerSocket, PresenterSocket

socket_routes = [
    path("c/<uuid:id>/present/socket/", PresenterSocket.as_asgi()),
    path("s/<slug:token>/follow/socket/", FollowerSocket.as_asgi()),
]
