"""Whether a place is open, by OpenStreetMap's `opening_hours` grammar."""

from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache

# The library's type stubs leave out ParserError.
from opening_hours import OpeningHours, ParserError, State  # type: ignore[attr-defined]

from groupvote.places.models import Place


def is_open(place: Place, when: datetime) -> bool | None:
    """None where the hours are missing or unclear. `when` is in the venue's zone."""
    return judge_hours([place.opening_hours], when)[0]


def judge_hours(texts: Iterable[str], when: datetime) -> list[bool | None]:
    wall_clock = when.replace(tzinfo=None)
    return [_judge(text, wall_clock) for text in texts]


@lru_cache(maxsize=32_768)
def _judge(text: str, wall_clock: datetime) -> bool | None:
    try:
        state, comment = OpeningHours(text).state(wall_clock)
    except ParserError:
        return None
    if state == State.CLOSED:
        return False
    # A comment such as "by appointment" is a condition that we cannot check.
    return True if state == State.OPEN and not comment else None
