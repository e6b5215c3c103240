from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from groupvote.places.hours import is_open
from groupvote.places.models import Place

SATURDAY_EVENING = datetime(2027, 7, 10, 19, tzinfo=ZoneInfo("America/Los_Angeles"))


@pytest.mark.parametrize(
    ("hours", "expected"),
    [
        ("Mo-Su 11:00-22:00", True),
        ("Mo-Fr 11:00-22:00", False),
        ("Fr 20:00-19:30", True),
        ("24/7", True),
        ("", None),
        ("Mon-Fri 9am-5pm", None),
        ('"by appointment"', None),
        ("Sa 10:00-22:00 unknown", None),
    ],
)
def test_hours_are_judged_at_the_venues_wall_clock(hours, expected):
    assert is_open(Place(opening_hours=hours), SATURDAY_EVENING) is expected


def test_one_instant_is_judged_afresh_in_another_zone():
    place = Place(opening_hours="18:00-22:00")
    assert is_open(place, SATURDAY_EVENING)
    assert not is_open(place, SATURDAY_EVENING.astimezone(ZoneInfo("Asia/Tokyo")))
