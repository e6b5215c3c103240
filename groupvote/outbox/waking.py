"""Tell a worker that there is work. If that fails, the next sweep finds the work anyway."""

from django.db import transaction

from groupvote.celery import app
from groupvote.common.outage import redis_outage


def wake_worker(task: str) -> None:
    def send() -> None:
        redis_outage.attempt_or_skip(lambda: app.send_task(f"groupvote.outbox.tasks.{task}"))

    transaction.on_commit(send, robust=True)
