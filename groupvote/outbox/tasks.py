"""Celery's part: each task is only a call to look at the database."""

from collections.abc import Callable
from threading import Semaphore

from django.conf import settings

from groupvote.celery import app
from groupvote.outbox.jobs import run_due_jobs, schedule_periodic_jobs
from groupvote.outbox.mail import send_due_mail
from groupvote.outbox.models import Job, Mail
from groupvote.outbox.waking import wake_worker

# Each kind has threads of its own, so that a long refit holds up no sign-in code.
job_threads = Semaphore(settings.JOB_THREADS)
mail_threads = Semaphore(settings.MAIL_THREADS)


@app.task
def run_jobs() -> None:
    _join_in(run_due_jobs, job_threads)


@app.task
def send_mail() -> None:
    _join_in(send_due_mail, mail_threads)


@app.task
def sweep() -> None:
    """Catch what is due: deadlines, retries, lapsed leases and wake-ups that were lost."""
    schedule_periodic_jobs()
    if Job.objects.due().exists():
        wake_worker("run_jobs")
    if Mail.objects.due().exists():
        wake_worker("send_mail")


def _join_in(work: Callable[[], None], threads: Semaphore) -> None:
    """With no thread free there is nothing to do: the busy ones go on until nothing is due."""
    if threads.acquire(blocking=False):
        try:
            work()
        finally:
            threads.release()
