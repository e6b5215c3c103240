from django.db import models
from django.utils.translation import gettext_lazy as _

from groupvote.events.circles import leave_circle
from groupvote.events.models import Participant
from groupvote.people.models import Person


class Scope(models.TextChoices):
    CHAT = "chat", _("Only the chat digest of this event")
    EVENT = "event", _("All mail about this event")
    CIRCLE = "circle", _("This event, and take me out of its circle")
    EVERYTHING = "everything", _("All mail about any event, from anyone")


def unsubscribe(participant: Participant, scope: Scope) -> None:
    if scope == Scope.EVERYTHING:
        Person.objects.filter(pk=participant.person_id).update(unsubscribed=True)
    elif scope == Scope.CHAT:
        choose_mail(participant, muted=participant.muted, wants_digest=False)
    else:
        choose_mail(participant, muted=True, wants_digest=participant.wants_digest)
    if scope == Scope.CIRCLE and participant.event.circle:
        leave_circle(participant.event.circle, participant.person)


def choose_mail(participant: Participant, *, muted: bool, wants_digest: bool) -> None:
    """Nobody else can see this, so the event's version stays as it is."""
    participant.muted, participant.wants_digest = muted, wants_digest
    participant.save(update_fields=["muted", "wants_digest"])
