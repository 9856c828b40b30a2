from channels.auth import AuthMiddlewareStack
from channels.routing import URLRouter
from django.urls import path

from playground.workbench.socket import WorkbenchSocket

application = AuthMiddlewareStack(URLRouter([path("socket/", WorkbenchSocket.as_asgi())]))
