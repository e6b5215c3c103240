"""Writing to the vote log."""

from django.utils import timezone
from django.utils.translation import gettext as _

from groupvote.common.errors import ConflictError
from groupvote.common.limits import RateLimit
from groupvote.events.access import require_voting
from groupvote.events.clockwork import check_answers_soon
from groupvote.events.models import Option, Participant
from groupvote.events.versions import changing
from groupvote.voting.models import Review, Value, Vote

# Far above any thumb. It only bounds what one link can add to the log.
VOTES = RateLimit("votes", count=3000, seconds=600)


def cast_vote(voter: Participant, option: Option, value: Value | None) -> Vote:
    """None takes the vote back."""
    return _log(voter, option, value=value or "")


def veto(voter: Participant, option: Option, reason: str = "") -> Vote:
    """A later vote on the option lifts it."""
    return _log(voter, option, value=Value.DISLIKE, is_veto=True, reason=reason)


def review_meal(participant: Participant, value: Value) -> None:
    event = participant.event
    if not event.has_taken_place or event.chosen_place_id is None:
        raise ConflictError("status", _("The meal has not taken place yet."))
    Review.objects.update_or_create(
        participant=participant, defaults={"option_id": event.chosen_place_id, "value": value}
    )


def _log(voter: Participant, option: Option, **line: object) -> Vote:
    event = voter.event
    VOTES.spend(voter.pk, field="value")
    if voter.declined:
        raise ConflictError("declined", _("You said that you can’t come. Change that to vote."))
    with changing(event, reshapes=False):
        require_voting(event)
        if voter.first_voted_at is None:
            voter.first_voted_at = timezone.now()
            voter.save(update_fields=["first_voted_at"])
            check_answers_soon(event)
        return Vote.objects.create(
            event=event,
            option=option,
            participant=voter,
            sequence=event.version,
            others_visible=not event.votes_hidden,
            **line,
        )
