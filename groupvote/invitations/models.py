from django.db import models

from groupvote.people.models import Person


class DailyCount(models.Model):
    """How many invitations and nudges someone has had us send on one day."""

    sender = models.ForeignKey(Person, models.CASCADE, related_name="+", db_index=False)
    day = models.DateField()
    mails = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sender", "day"], name="one_count_a_day")]

    def __str__(self) -> str:
        return f"{self.mails} on {self.day}"
