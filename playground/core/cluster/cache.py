from typing import Any

from django.core.cache.backends.redis import RedisCache, RedisCacheClient
from redis.backoff import ConstantBackoff
from redis.retry import Retry

WAIT_SECONDS = 2

_clients: dict[str, RedisCacheClient] = {}


class SharedPoolCache(RedisCache):
    """Under ASGI Django makes a cache object for each request, and each would open its own connection."""

    def __init__(self, server: str, params: dict[str, Any]) -> None:
        super().__init__(server, params)
        if server not in _clients:
            _clients[server] = RedisCacheClient(
                [server],
                socket_timeout=WAIT_SECONDS,
                socket_connect_timeout=WAIT_SECONDS,
                # Connections from before a restart are found dead only by using them.
                retry=Retry(ConstantBackoff(0.1), 2),
            )
        self._cache = _clients[server]
