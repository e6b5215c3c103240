from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from groupvote.board import closing
from groupvote.board.facts import describe
from groupvote.board.forms.deciding import DecisionForm, NoteForm
from groupvote.board.snapshot import Board, current_board
from groupvote.common.forms import posted, refusals_shown_on
from groupvote.events.access import require_status
from groupvote.events.models import Status
from groupvote.invitations.seats import Seat, organisers_only
from groupvote.voting.tally import Ranking


@organisers_only
def close_event(request: HttpRequest, seat: Seat) -> HttpResponse:
    event = seat.event
    require_status(event, Status.OPEN, Status.ENDED)
    form = DecisionForm(posted(request))
    if form.is_valid():
        data = form.cleaned_data
        with refusals_shown_on(form):
            closing.close_event(
                event, option_id=data["option"], time_id=data["time"], note=data["note"]
            )
            return redirect(seat.url)
    board = current_board(event)
    context = {"seat": seat, "board": board, "form": form}
    if not event.votes_hidden:
        context["places"] = _choices(board, board.places, form["option"].value())
        context["times"] = _choices(board, board.times, form["time"].value())
    return render(request, "board/close.html", context)


@require_POST
@organisers_only
def end_voting(request: HttpRequest, seat: Seat) -> HttpResponse:
    closing.end_voting(seat.event)
    return redirect(f"{seat.url}close/")


@require_POST
@organisers_only
def reopen_event(request: HttpRequest, seat: Seat) -> HttpResponse:
    closing.reopen_event(seat.event)
    return redirect(seat.url)


@organisers_only
def cancel_event(request: HttpRequest, seat: Seat) -> HttpResponse:
    form = NoteForm(posted(request))
    if form.is_valid():
        closing.cancel_event(seat.event, form.cleaned_data["note"])
        return redirect(seat.url)
    return render(request, "board/cancel.html", {"seat": seat, "form": form})


def _choices(board: Board, ranking: Ranking, posted: str | None) -> list[dict[str, object]]:
    """Only a clear winner is preselected. A tie is left to the organiser."""
    when = board.times.winner.start if board.times.winner else None
    return [
        {
            "option": option,
            "count": board.tally.counts[option.pk],
            "facts": option.place and describe(option.place, board.event, board.shape.needs, when),
            "is_tied": option in ranking.leaders and len(ranking.leaders) > 1,
            "is_winner": option == ranking.winner,
            "is_selected": posted == str(option.pk) if posted else option == ranking.winner,
            "vetoes": [(name, reason) for vetoed, name, reason in board.vetoes if vetoed == option],
        }
        for option in ranking.order
    ]
