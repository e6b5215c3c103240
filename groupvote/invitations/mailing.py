"""Mail to an event's participants: who gets it, in what language, and how much of it."""

from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any, Concatenate

from django.conf import settings
from django.db.models import Count, F, Q, QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from groupvote.common.errors import TooManyError
from groupvote.common.links import public_link
from groupvote.events.access import require_account
from groupvote.events.models import Event, Participant
from groupvote.events.planning import mail_topic
from groupvote.invitations.links import unsubscribe_token
from groupvote.invitations.models import DailyCount
from groupvote.outbox.letter import Letter
from groupvote.outbox.mail import composes, queue_mail
from groupvote.outbox.models import Mail, Status
from groupvote.people.models import Person

MAILS_A_DAY_TO_ONE_ADDRESS = 100
NOTICES_AN_INVITATION = 10

EventComposer = Callable[Concatenate[Participant, ...], Letter | None]


def mail_participants(participants: QuerySet[Participant], letter: str, **arguments: Any) -> int:
    """Queue a letter for each who has an address. Returns how many that is."""
    addresses = {
        pk: email for pk, email in participants.values_list("pk", "person__email") if email
    }
    now = timezone.now()
    lately = Mail.objects.filter(to__in=addresses.values(), created_at__gt=now - timedelta(days=1))
    # Mail that failed, or turned out not to be needed, has finished with no subject.
    sent_or_waiting = lately.exclude(about="").filter(Q(finished_at=None) | ~Q(subject=""))
    tallied = sent_or_waiting.values("to").annotate(n=Count("*"))
    flooded = set(tallied.filter(n__gte=MAILS_A_DAY_TO_ONE_ADDRESS).values_list("to", flat=True))

    def mail(participant_id: int, address: str) -> Mail:
        recipe = {"participant_id": participant_id, **arguments}
        row = Mail(name=letter, to=address, about=mail_topic(participant_id), arguments=recipe)
        if address in flooded:
            row.status, row.finished_at = Status.FAILED, now
            row.error = "This address has had as much mail as it gets in a day."
        return row

    queue_mail([mail(pk, address) for pk, address in addresses.items()])
    return len(addresses)


def spend_quota(sender: Person, mails: int, *, field: str) -> None:
    """Call inside the transaction that queues the mail, so that a refusal takes it back."""
    require_account(sender)
    if not _spend(sender.pk, "invitations", mails, most=settings.INVITATIONS_A_DAY):
        raise TooManyError(
            field,
            _("You can send %(most)d invitations a day. Use the share link, or try tomorrow.")
            % {"most": settings.INVITATIONS_A_DAY},
        )


def mail_notices(
    event: Event, participants: QuerySet[Participant], letter: str, **arguments: Any
) -> None:
    """For the letters that an event can cause again and again. Its organiser answers for them."""
    queued = mail_participants(participants, letter, **arguments)
    most = settings.INVITATIONS_A_DAY * NOTICES_AN_INVITATION
    if not _spend(event.organiser_id, "notices", queued, most=most):
        raise TooManyError("status", _("Your events have sent all the mail that they can today."))


def _spend(sender_id: int, counter: str, mails: int, *, most: int) -> bool:
    today, _created = DailyCount.objects.get_or_create(
        sender_id=sender_id, day=timezone.now().date()
    )
    room = DailyCount.objects.filter(pk=today.pk, **{f"{counter}__lte": most - mails})
    return bool(room.update(**{counter: F(counter) + mails}))


def event_letter(name: str) -> Callable[[EventComposer], EventComposer]:
    """Register a composer. It runs in the reader's language, and only if they want mail."""

    def register(compose: EventComposer) -> EventComposer:
        @composes(name)
        @wraps(compose)
        def addressed(participant_id: int, **arguments: Any) -> Letter | None:
            willing = Participant.objects.present().filter(muted=False, person__unsubscribed=False)
            reader = willing.select_related("event", "person").filter(pk=participant_id).first()
            if reader is None:
                return None
            with translation.override(locale_of(reader.person, reader.locale)):
                letter = compose(reader, **arguments)
                if letter:
                    letter.thread = f"event-{reader.event.calendar_uid}"
                    letter.unsubscribe_url = public_link("unsubscribe", unsubscribe_token(reader))
                    letter.reason = letter.reason or _(
                        "You are getting this as part of this event."
                    )
            return letter

        return compose

    return register


def locale_of(person: Person, known: str = "") -> str:
    """What their own browser last asked for. The sender's language says nothing about them."""
    earlier = (
        person.participations.exclude(locale="").order_by("-pk").values_list("locale", flat=True)
    )
    return known or person.locale or earlier.first() or settings.LANGUAGE_CODE
