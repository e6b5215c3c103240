from typing import Any

from django import template

from groupvote.board.snapshot import current_board
from groupvote.common.errors import ConflictError
from groupvote.invitations.seats import Seat
from recommender.forecasts import forecast_event
from recommender.views import suggestions_context

register = template.Library()


@register.inclusion_tag("recommender/suggestions.html", takes_context=True)
def suggestions(context: template.RequestContext, seat: Seat) -> dict[str, Any]:
    """For the option picker, which loads htmx and has the form `add-place`."""
    return suggestions_context(context.request, seat)


@register.inclusion_tag("recommender/forecast.html")
def forecast(seat: Seat) -> dict[str, str]:
    """Nothing while the votes are hidden, or once voting has ended."""
    try:
        return {"sentence": forecast_event(current_board(seat.event)).sentence}
    except ConflictError:
        return {}
