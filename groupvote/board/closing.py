"""Ending the vote, announcing the result, and undoing either."""

from datetime import UTC

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from groupvote.board.snapshot import read_board
from groupvote.common.errors import ConflictError, RefusalError
from groupvote.events.access import require_status
from groupvote.events.clockwork import set_timers
from groupvote.events.models import Event, Option, Participant, Status
from groupvote.events.options import offer_own_time
from groupvote.events.versions import changing
from groupvote.invitations.mailing import mail_notices, mail_participants
from groupvote.voting.tally import Ranking


def end_voting(event: Event) -> None:
    """Stop the vote without deciding. This is what reveals hidden votes."""
    with changing(event):
        require_status(event, Status.OPEN, Status.ENDED)
        event.status = Status.ENDED
        event.revealed_at = event.revealed_at or timezone.now()
        set_timers(event)


def close_event(
    event: Event, *, option_id: int | None = None, time_id: int | None = None, note: str = ""
) -> None:
    """Decide, and tell everyone. What is left out goes to the leader, if there is a clear one."""
    if event.votes_hidden:
        _check_choices(event, option_id, time_id)  # Revealing cannot be undone.
        # On its own, since even the refusal of a tie would tell something of the votes.
        end_voting(event)
    with changing(event):
        require_status(event, Status.OPEN, Status.ENDED)
        board = read_board(event)
        event.chosen_place = _choose(board.places, option_id, field="option")
        if board.times.order or time_id is not None:
            event.starts_at = _choose(board.times, time_id, field="time").start.astimezone(UTC)
        event.status = Status.CLOSED
        event.decision_note = note
        event.closed_at = event.news_told_at = now = timezone.now()
        event.calendar_sequence += 1
        event.chat_told_version = event.version  # The decision carries the chat so far.
        set_timers(event)
        mail_participants(event.participants.present(), "decision", closed_at=now.isoformat())


def reach_deadline(event: Event) -> None:
    with changing(event):
        if event.status != Status.OPEN or event.takes_votes:
            return  # Closed by hand meanwhile, or the deadline was moved.
        end_voting(event)
        board = read_board(event)
        time_is_clear = board.times.is_beyond_doubt or not board.times.order
        if event.announce_at_deadline and board.places.is_beyond_doubt and time_is_clear:
            close_event(event)
        else:
            mail_participants(organisers_of(event), "please_decide")


def reopen_event(event: Event) -> None:
    with changing(event):
        require_status(event, Status.ENDED, Status.CLOSED, Status.CANCELLED)
        if event.sent_at is None:
            event.status = Status.DRAFT
            return
        if event.deadline and not timezone.now() < event.deadline <= event.starts_at:
            event.deadline = None
        guests_were_told = event.status != Status.ENDED
        event.status = Status.OPEN
        event.chosen_place = event.closed_at = None
        offer_own_time(event)
        set_timers(event)
        if guests_were_told:
            mail_notices(event, event.participants.coming(), "reopened")


def cancel_event(event: Event, note: str = "") -> None:
    with changing(event):
        if event.status == Status.CANCELLED:
            raise ConflictError("status", _("This event was cancelled."))
        event.status = Status.CANCELLED
        event.decision_note = note
        event.chosen_place = event.closed_at = None
        if event.calendar_sequence:
            event.calendar_sequence += 1
        set_timers(event)
        if event.sent_at:
            mail_participants(event.participants.present(), "cancellation")


def organisers_of(event: Event) -> QuerySet[Participant]:
    return event.participants.present().filter(is_organiser=True)


def _check_choices(event: Event, option_id: int | None, time_id: int | None) -> None:
    """The refusals that do not depend on the votes."""
    board = read_board(event)
    if option_id is not None or not board.places.order:
        _choose(board.places, option_id, field="option")
    if time_id is not None:
        _choose(board.times, time_id, field="time")


def _choose(ranking: Ranking, option_id: int | None, *, field: str) -> Option:
    if option_id is not None:
        if chosen := next((each for each in ranking.order if each.pk == option_id), None):
            return chosen
        raise RefusalError(field, _("That is not one of this event’s options."))
    if ranking.winner:
        return ranking.winner
    if not ranking.order:
        raise RefusalError(field, _("Add a place before you decide."))
    if len(ranking.leaders) > 1:
        raise RefusalError(field, _("It is a tie, so the choice is yours."))
    raise RefusalError(field, _("No option is liked enough to lead, so the choice is yours."))
