from django.urls import path

from playground.workbench.socket import WorkbenchSocket

socket_routes = [path("socket/", WorkbenchSocket.as_asgi())]
