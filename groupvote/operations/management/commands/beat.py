from typing import Any

from django.core.management.base import BaseCommand

from groupvote.celery import app
from groupvote.operations.management.served import require_served_mode


class Command(BaseCommand):
    help = "Run Celery's beat, which has workers look for what is due. A second one does no harm."

    def handle(self, **_: Any) -> None:
        require_served_mode()
        app.start(["--quiet", "beat"])
