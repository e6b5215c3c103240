"""Making one participant of two entries that are the same person."""

from django.utils.translation import gettext as _

from groupvote.common.errors import ConflictError, RefusalError
from groupvote.events.guests import refuse_if_host
from groupvote.events.models import Option, Participant
from groupvote.events.versions import changing
from groupvote.invitations.mailing import mail_participants
from groupvote.people.models import Person


def merge_participants(*, keep: Participant, drop: Participant) -> None:
    """The later vote on each option stands. The dropped entry's link dies."""
    if keep.pk == drop.pk:
        raise RefusalError("into", _("Choose two different entries."))
    if drop.person.email and not keep.person.email:
        keep, drop = drop, keep  # The one that we can write to.
    with changing(keep.event):
        refuse_if_host(drop)
        drop.votes.update(participant=keep)
        drop.messages.update(author=keep)
        Option.objects.filter(event=keep.event, added_by=drop).update(added_by=keep)
        keep.needs = sorted({*keep.needs, *drop.needs})
        keep.plus_ones = max(keep.plus_ones, drop.plus_ones)
        keep.first_voted_at = keep.first_voted_at or drop.first_voted_at
        keep.save(update_fields=["needs", "plus_ones", "first_voted_at"])
        if keep.event.guest_of_honour_id == drop.pk:
            keep.event.guest_of_honour = keep
        stand_in = drop.person
        drop.delete()
        _hand_over(stand_in, keep.person)


def confirm_address(guest: Participant) -> Participant:
    """Tie a share-link guest to the address that they gave. Returns their entry from now on."""
    event = guest.event
    with changing(event):
        person = Person.objects.for_address(guest.unconfirmed_email)
        invited = event.participants.filter(person=person).first()
        if invited is None:
            stand_in, guest.person, guest.unconfirmed_email = guest.person, person, ""
            guest.save(update_fields=["person", "unconfirmed_email"])
            _hand_over(stand_in, person)
            if event.closed_at:
                only_them = event.participants.filter(pk=guest.pk)
                mail_participants(only_them, "decision", closed_at=event.closed_at.isoformat())
            return guest
        if invited.removed_at:
            raise ConflictError("email", _("An organiser has taken you off this event."))
        merge_participants(keep=invited, drop=guest)
    return invited


def _hand_over(stand_in: Person, person: Person) -> None:
    """Someone with no address exists only for their one entry."""
    if stand_in.email is None:
        stand_in.places.update(owner=person)
        stand_in.delete()
