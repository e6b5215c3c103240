"""Tell a worker that there is work. If that fails, the next sweep finds the work anyway."""

import logging

from django.db import transaction
from kombu.exceptions import OperationalError

from groupvote.celery import app

logger = logging.getLogger(__name__)


def wake_worker(task: str) -> None:
    def send() -> None:
        try:
            app.send_task(f"groupvote.outbox.tasks.{task}")
        except OperationalError as error:
            logger.warning("The broker is down, so work waits for the next sweep: %s", error)

    transaction.on_commit(send)
