"""The parts of the event page that are the same for every participant, rendered once each.

The page is put together from them, and the socket carries those that changed. So nothing here may
depend on who is looking.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from typing import Any

from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from groupvote.board.facts import describe
from groupvote.board.recent import Recent
from groupvote.board.snapshot import Board
from groupvote.chat.models import Message
from groupvote.events.models import Kind, Option, Status
from groupvote.voting.models import Value

# For a voter whose page is a few votes behind. Further back, it fetches itself afresh.
VERSIONS_KEPT = 8


@dataclass(frozen=True, eq=False)
class Parts:
    """HTML by element id, for one version in one locale."""

    board: Board
    html: dict[str, SafeString] = field(default_factory=dict)
    inputs: dict[str, object] = field(default_factory=dict)

    @property
    def version(self) -> int:
        return self.board.event.version

    def cards(self, kind: Kind, my_votes: Mapping[int, str] | None) -> SafeString:
        """All that is the viewer's own is which button is pressed. With None there are none."""
        event, locale = self.board.event, get_language()
        ranking = self.board.places if kind == Kind.PLACE else self.board.times
        # While people vote, cards keep their order, so that none moves under a finger.
        is_settled = event.status != Status.OPEN and not event.votes_hidden
        options = ranking.order if is_settled else sorted(ranking.order, key=lambda each: each.pk)
        pressed = my_votes if event.takes_votes else None
        return SafeString(
            "".join(
                f'<li class="card option {kind}" id="option-{pk}">'
                f"{self.html[f'about-{pk}']}{self.html[f'tally-{pk}']}"
                f"{'' if pressed is None else _ballot(pressed.get(pk), locale).format(pk)}</li>"
                for pk in (option.pk for option in options)
            )
        )

    def chat(self) -> SafeString:
        return SafeString("".join(self.html[f"message-{each.pk}"] for each in self.board.messages))

    def update_from(self, earlier: "Parts | None") -> dict[str, Any]:
        """What a page that shows `earlier` needs. With no `since`, it must fetch itself afresh."""
        if earlier is None:
            return {"since": None, "version": self.version, "parts": {}}
        # After a change of shape the viewer's own parts, such as their buttons, may differ too.
        same_shape = earlier.board.event.shape_version == self.board.event.shape_version
        return {
            "since": earlier.version if same_shape else None,
            "version": self.version,
            "parts": {
                name: html for name, html in self.html.items() if earlier.html.get(name) != html
            },
        }


_recent: Recent[Sequence[Parts]] = Recent()


def render_parts(board: Board) -> Parts:
    """In the active locale. A part whose inputs are as they were is not rendered again."""
    return _with_earlier_versions(board)[0]


def update_since(board: Board, since: int) -> dict[str, Any]:
    parts, earlier = _with_earlier_versions(board)
    return parts.update_from(_at_version(earlier, since))


def render_message(board: Board, message: Message) -> SafeString:
    return _part(
        "message",
        message=message,
        author=board.shape.names.get(message.author_id, ""),
        about=board.shape.options.get(message.option_id or 0),
        when=board.event.local(message.created_at),
    )


def _with_earlier_versions(board: Board) -> tuple[Parts, Sequence[Parts]]:
    with _recent.slot((board.event.calendar_uid, get_language())) as slot:
        recent = slot.value or []
        parts = _at_version(recent, board.event.version)
        if parts is None:
            parts = _render(board, recent[-1] if recent else None)
            slot.value = recent = [*recent, parts][-VERSIONS_KEPT:]
        return parts, recent


def _at_version(recent: Sequence[Parts], version: int) -> Parts | None:
    return next((parts for parts in reversed(recent) if parts.version == version), None)


def _render(board: Board, earlier: Parts | None) -> Parts:
    parts = Parts(board)
    reusable = earlier if earlier and earlier.board.shape is board.shape else Parts(board)

    def put(name: str, inputs: object, render: Callable[..., SafeString], *args: object) -> None:
        unchanged = name in reusable.html and reusable.inputs[name] == inputs
        parts.html[name] = reusable.html[name] if unchanged else render(board, *args)
        parts.inputs[name] = inputs

    hidden = board.event.votes_hidden
    leaders = None if hidden else [*board.places.leaders, *board.times.leaders]
    leading = [(each, board.tally.counts[each.pk].merit) for each in leaders or []]
    when = _leading_time(board)
    put("heading", None, _heading)
    put("atlas", None, _atlas)
    put("topic", None, _topic)
    put("standing", (leading, board.waiting_for), _standing)
    for pk, option in board.shape.options.items():
        put(f"about-{pk}", when if option.place_id else None, _about, option, when)
        put(f"tally-{pk}", None if hidden else board.tally.counts[pk], _tally, option)
    for message in board.messages:
        put(f"message-{message.pk}", None, render_message, message)
    return parts


def _leading_time(board: Board) -> datetime:
    undecided = board.event.status != Status.CLOSED and not board.event.votes_hidden
    return board.times.winner.start if undecided and board.times.winner else board.event.start


def _heading(board: Board) -> SafeString:
    event, chosen = board.event, board.chosen_place
    facts = describe(chosen.place, event, board.shape.needs) if chosen and chosen.place else None
    return _part("heading", board=board, event=event, chosen=chosen, facts=facts)


def _atlas(board: Board) -> SafeString:
    return _part("atlas", centre=board.event.point)


def _topic(board: Board) -> SafeString:
    return _part("topic", options=board.options)


def _standing(board: Board) -> SafeString:
    waiting = [each.pk for each in board.waiting_for]
    leads = [
        (ranking, board.tally.counts[ranking.leaders[0].pk] if ranking.leaders else None)
        for ranking in (board.places, board.times)
        if ranking.order
    ]
    return _part(
        "standing",
        event=board.event,
        leads=leads,
        waiting=", ".join(_isolated(board.names_of(waiting))),
        people=len(board.shape.participants),
        answered=len(board.shape.participants) - len(waiting),
        declined=", ".join(
            _isolated(board.names_of([p.pk for p in board.participants if p.declined]))
        ),
        head_count=board.head_count,
        needs=[need.label for need in board.shape.needs],
    )


def _about(board: Board, option: Option, when: datetime) -> SafeString:
    facts = describe(option.place, board.event, board.shape.needs, when) if option.place else None
    return _part("about", option=option, facts=facts)


def _tally(board: Board, option: Option) -> SafeString:
    if board.event.votes_hidden:
        return SafeString("")
    count = board.tally.counts[option.pk]
    groups, start = [], 0
    for value in Value:
        voters = count.voters[value]
        names = ", ".join(_isolated(board.names_of(voters)))
        groups.append({"value": value, "size": len(voters), "start": start, "names": names})
        start += len(voters)
    return _part(
        "tally",
        option_id=option.pk,
        groups=groups,
        voters=max(len(board.tally.voter_ids), 1),
        is_open=board.event.status == Status.OPEN,
        has_votes=bool(count.votes),
        is_vetoed=bool(count.vetoes),
    )


def _isolated(names: Sequence[str]) -> list[str]:
    """Between Unicode isolates, so that a right-to-left name does not reorder its neighbours."""
    return [name if name.isascii() else f"\u2068{name}\u2069" for name in names]


@lru_cache(maxsize=64)
def _ballot(my_vote: str | None, _locale: str) -> str:
    """The three buttons, as a format string for the option's id."""
    return _part("ballot", option_id="{0}", my_vote=my_vote, values=list(Value))


def _part(name: str, **context: object) -> SafeString:
    return render_to_string(f"board/parts/{name}.html", context)
