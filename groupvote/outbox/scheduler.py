from celery.beat import ScheduleEntry, Scheduler

from groupvote.common.outage import redis_outage


class SweepScheduler(Scheduler):
    """It keeps no file and skips a beat quietly, since the database knows what is due."""

    def apply_entry(self, entry: ScheduleEntry, producer: object = None) -> None:
        task, options = str(entry.task), entry.options or {}
        redis_outage.attempt_or_skip(lambda: self.app.send_task(task, **options))
