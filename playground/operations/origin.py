from django.conf import settings

from playground.core.hosts import is_own_host, origin_of
from playground.operations.asgi_types import Application, Receive, Scope, Send


class SameOriginOnly:
    """Refuses a socket that another site's page opens. The validators in channels ignore the port."""

    def __init__(self, application: Application) -> None:
        self.application = application

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if _is_from_own_page(scope):
            await self.application(scope, receive, send)
        else:
            await receive()
            await send({"type": "websocket.close"})


def _is_from_own_page(scope: Scope) -> bool:
    headers = dict(scope["headers"])
    host = headers.get(b"host", b"").decode("latin-1")
    origin = origin_of(headers.get(b"origin", b"").decode("latin-1"))
    scheme = "https" if scope.get("scheme") == "wss" else "http"
    return origin is not None and is_own_host(host) and origin in (origin_of(f"{scheme}://{host}"), settings.PUBLIC_URL)
