"""Whether the missing votes can still change the leading place, in one sentence."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from groupvote.board.snapshot import Board
from groupvote.common.errors import ConflictError
from groupvote.events.access import require_voting
from recommender import history
from recommender.diners import diners_at
from recommender.engine.group import Group
from recommender.engine.outlook import Outlook, forecast_outcome
from recommender.engine.votes import NO_PLACE
from recommender.fitted import live_fit


class Forecast(NamedTuple):
    """`chance` is in steps of 0.1, and None where it would be a guess at one person's vote."""

    sentence: str
    missing_votes: int
    can_change: bool
    chance: float | None


def forecast_event(board: Board) -> Forecast:
    event, counts = board.event, board.tally.counts
    if event.votes_hidden:
        raise ConflictError("hide_votes", _("The votes are hidden until voting ends."))
    require_voting(event)
    running = {
        option.pk: option.place_id or NO_PLACE
        for option in board.places.order
        if not counts[option.pk].vetoes
    }
    if not running:
        raise ConflictError("options", _("No place is in the running."))
    outlook = _outlook(board, running)
    voters = board.tally.voter_ids
    waiting = {pk for option in running for pk in voters.difference(counts[option].votes)}
    tenths = None if outlook.possible and len(waiting) == 1 else round(outlook.chance * 10)
    return Forecast(
        _sentence(outlook, tenths, any(counts[option].votes for option in running)),
        outlook.missing,
        outlook.possible,
        None if tenths is None else tenths / 10,
    )


def _outlook(board: Board, running: dict[int, int]) -> Outlook:
    fitted = live_fit()
    diners = diners_at(board, fitted)
    rated = history.read_places({*diners.votes.place.tolist(), *running.values()})
    group = Group(diners.members, diners.votes.ratings(), rated)
    return forecast_outcome(fitted.model, group, running, history.votes_on(board))


def _sentence(outlook: Outlook, tenths: int | None, has_votes: bool) -> str:
    if not outlook.missing:
        return _("Everyone has voted on every place in the running.")
    if not outlook.possible:
        return _("Short of a veto, the missing votes cannot change which place leads.")
    if not has_votes:
        return _("Nobody has voted yet, so any place could win.")
    if tenths is None:
        return _("One person has votes to cast, and they could still change which place leads.")
    if tenths == 0:
        chance = _("less than 1 in 10")
    elif tenths == 10:
        chance = _("more than 9 in 10")
    else:
        chance = _("about %(tenths)d in 10") % {"tenths": tenths}
    if len(outlook.leaders) > 1:
        sentence = _(
            "It is a tie, and the chance that the missing votes change that is %(chance)s."
        )
    else:
        sentence = _(
            "The missing votes could still change which place leads: the chance is %(chance)s."
        )
    return sentence % {"chance": chance}
