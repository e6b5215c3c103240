from threading import Semaphore

import pytest

from groupvote.celery import app
from groupvote.outbox import tasks
from groupvote.outbox.jobs import enqueue
from groupvote.outbox.models import Job, Mail
from groupvote.outbox.scheduler import SweepScheduler


@pytest.fixture
def sweep(db, monkeypatch, django_capture_on_commit_callbacks):
    """Sweeps, and does at once what a worker would be woken for."""
    monkeypatch.setattr(app, "send_task", lambda name, **_: app.tasks[name].run())

    def sweep():
        with django_capture_on_commit_callbacks(execute=True):
            tasks.sweep.run()

    return sweep


def test_a_sweep_finds_work_whose_wake_up_was_lost(dinner, inbox, sweep):
    enqueue("prune_outbox")
    sweep()
    assert len(inbox.messages) == 2
    assert not Job.objects.due().exists()


def test_a_beat_sweeps_which_schedules_the_periodic_jobs(sweep):
    beat = SweepScheduler(app)
    beat.apply_entry(beat.schedule["sweep"])
    assert Job.objects.filter(name="prune_outbox", finished_at=None).count() == 1


def test_mail_goes_out_while_every_job_thread_is_busy(dinner, inbox, sweep, monkeypatch):
    monkeypatch.setattr(tasks, "job_threads", Semaphore(0))
    enqueue("prune_outbox")
    sweep()
    assert (Job.objects.due().count(), Mail.objects.due().count()) == (1, 0)
