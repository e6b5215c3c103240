from django.db import models
from django.utils import timezone

from groupvote.events.models import Event, Option, Participant

MESSAGE_LENGTH = 2000


class Message(models.Model):
    event = models.ForeignKey(Event, models.CASCADE, related_name="messages", db_index=False)
    author = models.ForeignKey(Participant, models.CASCADE, related_name="messages")
    option = models.ForeignKey(Option, models.SET_NULL, null=True, blank=True, related_name="+")
    text = models.TextField(max_length=MESSAGE_LENGTH)
    sequence = models.PositiveIntegerField(help_text="The event's version that this message made.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["event", "sequence"], name="message_in_order")
        ]

    def __str__(self) -> str:
        return f"Message {self.pk}"
