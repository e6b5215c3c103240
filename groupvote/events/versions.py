"""Every change to an event happens under its lock, and raises its version."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.dispatch import Signal, receiver
from django.utils.translation import gettext

from groupvote.common.errors import ConflictError
from groupvote.events.models import Event, Option
from groupvote.places.signals import places_changed

# Sent with `event_id`, after the commit.
event_changed = Signal()


@contextmanager
def locked(event: Event) -> Iterator[None]:
    """Lock and reload the event; afterwards save the fields that the block changed on it.

    Use it alone only for bookkeeping that no page shows. A nested block reloads the event too, so
    set fields after it. If the block fails, the event is as it was, in memory too: a page that is
    shown after a refusal must not be cached under a version that was rolled back.
    """
    with transaction.atomic():
        try:
            event.refresh_from_db(from_queryset=Event.objects.select_for_update(no_key=True))
        except Event.DoesNotExist:
            raise ConflictError("status", gettext("The event was deleted.")) from None
        before = _columns(event)
        try:
            yield
        except BaseException:
            for name, value in before.items():
                setattr(event, name, value)
            raise
        changed = {name: value for name, value in _columns(event).items() if value != before[name]}
        if changed:
            Event.objects.filter(pk=event.pk).update(**changed)


@contextmanager
def changing(event: Event, *, reshapes: bool = True) -> Iterator[None]:
    """As `locked`, with the version raised. Inside, `event.version` is already the new one.

    A vote or a message passes `reshapes=False`, which lets readers add it to what they have,
    without reading everything again.
    """
    with locked(event):
        event.version += 1
        if reshapes:
            event.shape_version = event.version
        yield
        _announce(event.pk)


def reshape(events: QuerySet[Event]) -> None:
    """Raise the versions of events that were changed from outside, as by the admin."""
    event_ids = list(events.values_list("pk", flat=True))
    Event.objects.filter(pk__in=event_ids).update(
        version=F("version") + 1, shape_version=F("version") + 1
    )
    for event_id in event_ids:
        _announce(event_id)


@receiver(places_changed)
def _reshape_events_of_places(place_ids: Collection[int], **_: Any) -> None:
    offering = Option.objects.filter(place__in=place_ids).values("event")
    reshape(Event.objects.filter(pk__in=offering))


def _columns(event: Event) -> dict[str, object]:
    return {field.attname: getattr(event, field.attname) for field in Event._meta.concrete_fields}


def _announce(event_id: int) -> None:
    transaction.on_commit(partial(event_changed.send, Event, event_id=event_id), robust=True)
