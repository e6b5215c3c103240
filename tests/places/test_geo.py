import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from groupvote.places.geo import Point, boxes_around, centre_of, distance_m, timezone_at


def test_distance_from_london_to_paris():
    assert distance_m(Point(51.5074, -0.1278), Point(48.8566, 2.3522)) == pytest.approx(
        343_550, 1e-3
    )


@settings(derandomize=True, max_examples=150, database=None, deadline=None)
@given(
    latitude=st.floats(-90, 90),
    longitude=st.floats(-180, 180) | st.floats(179.9, 180) | st.floats(-180, -179.9),
    up=st.floats(-0.2, 0.2),
    across=st.floats(-0.2, 0.2),
)
def test_boxes_hold_every_point_of_their_circle(latitude, longitude, up, across):
    centre = Point(latitude, longitude)
    other = Point(max(-90, min(90, latitude + up)), (longitude + across + 180) % 360 - 180)
    assert any(
        box.south <= other.latitude <= box.north and box.west <= other.longitude <= box.east
        for box in boxes_around(centre, distance_m(centre, other) + 1)
    )


def test_the_centre_of_points_either_side_of_the_180th_meridian_is_between_them():
    assert centre_of([Point(-16, 179.9), Point(-17, -179.7)]) == (-16.5, -179.9)


def test_the_time_zone_follows_from_the_point():
    assert timezone_at(Point(40.73, -73.99)) == "America/New_York"
