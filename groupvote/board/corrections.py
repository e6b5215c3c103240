"""Who may rename or remove an option."""

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _

from groupvote.events.models import Option
from groupvote.invitations.seats import Seat


def may_correct(seat: Seat, option: Option) -> bool:
    """Organisers correct any option. A guest corrects their own, until others have voted on it."""
    if seat.organising:
        return True
    event, guest = seat.event, seat.participant
    # With hidden votes, the answer would tell whether anyone has voted on it.
    if option.added_by_id != guest.pk or not event.takes_votes or event.votes_hidden:
        return False
    return not option.votes.exclude(participant=guest).exists()


def require_may_correct(seat: Seat, option: Option) -> None:
    if not may_correct(seat, option):
        raise PermissionDenied(_("Only an organiser can change this option."))
