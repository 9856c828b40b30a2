"""The HTTP server: its lifetime, its routes and what every request goes through."""

from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from playground.sandbox import listing
from playground.sandbox.auth import check_key
from playground.sandbox.errors import Refusal
from playground.sandbox.files import views as files
from playground.sandbox.files.shared_store import SharedFileStore
from playground.sandbox.files.store import FILES, FileStore
from playground.sandbox.generate.views import GenerateViews
from playground.sandbox.interactions.shared_store import SharedStore
from playground.sandbox.interactions.store import Store
from playground.sandbox.interactions.views import InteractionViews
from playground.sandbox.memory import Attempts, Stamps
from playground.sandbox.share import Share
from playground.sandbox.webhooks.courier import Courier
from playground.sandbox.webhooks.endings import Endings
from playground.sandbox.webhooks.posting import Post, post_to_loopback
from playground.sandbox.webhooks.views import KEYS_PATH, WebhookViews

HOST = "127.0.0.1"
MAX_BODY_BYTES = 100 * 1024 * 1024
MODELS = "/{version:v1beta|v1}/models"
MODEL = MODELS + "/{model:[^/:]+}"


class Sandbox:
    """A simulated upstream on the caller's event loop.

    With a folder, interactions and webhooks outlive it. With a share, they and files are common to several sandboxes.
    """

    def __init__(self, key: str, folder: Path | Share | None = None, post: Post = post_to_loopback) -> None:
        self.key = key
        if folder is None or isinstance(folder, Path):
            self._interactions, self._files = Store(folder), FileStore()
        else:
            self._interactions, self._files = SharedStore(folder), SharedFileStore(folder)
        self._courier = Courier(folder, post)
        self._endings = Endings(folder, self._courier)
        self._stamps = Stamps()
        self._runner: web.AppRunner | None = None

    async def start(self, port: int = 0) -> str:
        """Listen on loopback and return the base URL. Port 0 takes any free one."""
        await self._interactions.open()
        await self._courier.start()
        await self._endings.agenda.start()
        # aiohttp reads a shutdown timeout of 0 as "wait for ever".
        self._runner = web.AppRunner(
            self._application(), access_log=None, handler_cancellation=True, shutdown_timeout=0.01
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, HOST, port, backlog=1024).start()
        return f"http://{HOST}:{self._runner.addresses[0][1]}"

    async def catch_up(self) -> None:
        """With a share, call it now and then. It takes up the work of sandboxes that are gone."""
        await self._endings.agenda.adopt()
        await self._courier.deliveries.adopt()
        await self._interactions.catch_up()

    async def stop(self) -> None:
        """Stop listening and drop any open streams."""
        runner, self._runner = self._runner, None
        if runner:
            await runner.cleanup()
        await self._endings.agenda.stop()
        await self._courier.stop()

    def _application(self) -> web.Application:
        generate = GenerateViews(Attempts(), self._stamps)
        application = web.Application(middlewares=[self._guard], client_max_size=MAX_BODY_BYTES)
        application[FILES] = self._files
        application.add_routes(
            [
                web.get(MODELS, listing.list_models),
                web.get(MODEL, listing.get_model),
                web.post(MODEL + ":generateContent", generate.unary),
                web.post(MODEL + ":streamGenerateContent", generate.stream),
                web.post(MODEL + ":countTokens", generate.count_tokens),
                web.post(files.UPLOAD_PATH, files.upload),
                web.get(files.PATH, files.list_files),
                web.get(files.PATH + "/{file}", files.get_file),
                web.delete(files.PATH + "/{file}", files.delete_file),
                *InteractionViews(self._interactions, self._stamps, self._endings).routes(),
                *WebhookViews(self._courier).routes(),
                web.get(r"/sandbox/stamps/{seed:[0-9]{1,10}}", self._read_stamps),
            ]
        )
        return application

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            if not (files.continues_upload(request) or request.path == KEYS_PATH):
                check_key(request, self.key)
            if "/webhooks" in request.path:
                await self._courier.webhooks.refresh()
            return await handler(request)
        except Refusal as error:
            refusal = error
        except web.HTTPRequestEntityTooLarge:
            refusal = Refusal(f"Request payload size exceeds the limit: {MAX_BODY_BYTES} bytes.")
        except (web.HTTPNotFound, web.HTTPMethodNotAllowed):
            refusal = Refusal(f"The sandbox does not simulate {request.method} {request.path}.", 404)
        return web.json_response(refusal.body(), status=refusal.code)

    async def _read_stamps(self, request: web.Request) -> web.Response:
        times = self._stamps.read(int(request.match_info["seed"]))
        return web.json_response({"stamps": times})
