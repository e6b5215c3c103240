from django.conf import settings
from django.core.management.base import CommandError


def require_served_mode() -> None:
    if settings.EMBEDDED:
        raise CommandError("Without REDIS_URL, `groupvote serve` does this work itself.")
