import os

from channels.routing import ProtocolTypeRouter, URLRouter
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "playground.settings")
django_application = get_asgi_application()

# These import models, which needs Django to be set up.
from channels.auth import AuthMiddlewareStack

from playground.core.body_limit import BodyLimit
from playground.core.turnstile import Turnstile
from playground.evaluations.results import routing as evaluations
from playground.gateway.serving.app import Api
from playground.operations.lifespan import lifespan
from playground.operations.monitoring.sockets import CountedSockets
from playground.operations.origin import SameOriginOnly
from playground.operations.static_files import with_static_files
from playground.presenting import routing as presenting
from playground.sharing import routing as sharing
from playground.visitors import routing as visitors
from playground.workbench import routing as workbench

socket_routes = [
    *workbench.socket_routes,
    *visitors.socket_routes,
    *presenting.socket_routes,
    *sharing.socket_routes,
    *evaluations.socket_routes,
]

application = ProtocolTypeRouter(
    {
        "lifespan": lifespan,
        "http": Api(with_static_files(BodyLimit(Turnstile(django_application)))),
        "websocket": SameOriginOnly(AuthMiddlewareStack(CountedSockets(URLRouter(socket_routes)))),
    }
)
