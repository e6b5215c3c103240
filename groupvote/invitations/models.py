from django.db import models

from groupvote.people.models import Person


class DailyCount(models.Model):
    """How much mail someone has had us send on one day."""

    sender = models.ForeignKey(Person, models.CASCADE, related_name="+", db_index=False)
    day = models.DateField()
    invitations = models.PositiveIntegerField(default=0, help_text="And nudges.")
    notices = models.PositiveIntegerField(default=0, help_text="Of edits, chat and reopening.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sender", "day"], name="one_count_a_day")]

    def __str__(self) -> str:
        return f"Count {self.pk}"
