"""One process serves pages and sockets. Pages go through Django's WSGI handler in a thread pool,
which costs a fifth of what its ASGI handler does."""

import os
from typing import Any

from a2wsgi import WSGIMiddleware
from channels.routing import ProtocolTypeRouter
from django.conf import settings
from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "groupvote.settings")
pages = get_wsgi_application()

from groupvote.board.live.hub import hub  # noqa: E402
from groupvote.board.live.sockets import sockets  # noqa: E402
from groupvote.outbox.embedded import EmbeddedWorker  # noqa: E402

PAGE_THREADS = 8


async def lifespan(scope: Any, receive: Any, send: Any) -> None:
    worker = EmbeddedWorker()
    await receive()
    async with hub.running():
        if settings.EMBEDDED:
            worker.start()
        await send({"type": "lifespan.startup.complete"})
        await receive()
    worker.stop()
    await send({"type": "lifespan.shutdown.complete"})


application = ProtocolTypeRouter(
    {
        "http": WSGIMiddleware(pages, workers=PAGE_THREADS),  # type: ignore[arg-type]
        "websocket": sockets,
        "lifespan": lifespan,
    }
)
