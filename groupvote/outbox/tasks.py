"""Celery's part: each task is only a call to look at the database."""

from groupvote.celery import app
from groupvote.outbox.jobs import run_due_jobs, schedule_periodic_jobs
from groupvote.outbox.mail import send_due_mail
from groupvote.outbox.models import Job, Mail
from groupvote.outbox.waking import wake_worker


@app.task
def run_jobs() -> None:
    run_due_jobs()


@app.task
def send_mail() -> None:
    send_due_mail()


@app.task
def sweep() -> None:
    """Catch what is due: deadlines, retries, lapsed leases and wake-ups that were lost."""
    schedule_periodic_jobs()
    if Job.objects.due().exists():
        wake_worker("run_jobs")
    if Mail.objects.due().exists():
        wake_worker("send_mail")
