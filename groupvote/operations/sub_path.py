from typing import Any

from django.conf import settings

from groupvote.operations.bodies import Application


def restore_sub_path(application: Application) -> Application:
    """Put the public path back where a proxy took it off, or a health check never knew it."""

    async def with_whole_path(scope: Any, receive: Any, send: Any) -> None:
        if "path" in scope and not f"{scope['path']}/".startswith(settings.PUBLIC_PATH):
            scope = scope | {"path": settings.PUBLIC_PATH + scope["path"].removeprefix("/")}
        await application(scope, receive, send)

    return with_whole_path
