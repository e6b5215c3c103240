from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from django.utils import translation

from groupvote.common.locales import format_distance, format_full, format_zone, locale_asked_for
from tests.pages import plain

EVENING = datetime(2027, 7, 10, 18, 0, tzinfo=ZoneInfo("Europe/Helsinki"))


@pytest.mark.parametrize(
    ("header", "locale"),
    [
        ("de-CH,de;q=0.9,en;q=0.8", "de-ch"),
        ("en;q=0.5, en-US", "en-us"),
        ("xx-YY, fi;q=0.5", "fi"),
        ("*", "en-gb"),
        ("", "en-gb"),
        ("../../etc", "en-gb"),
    ],
)
def test_the_first_known_locale_is_chosen(header, locale):
    assert locale_asked_for(header) == locale


@pytest.mark.parametrize(
    ("locale", "expected"),
    [
        ("en-us", "Saturday, July 10, 2027, 6:00 PM (Helsinki Time)"),
        ("en-gb", "Saturday, 10 July 2027, 18:00 (Helsinki Time)"),
        ("de", "Samstag, 10. Juli 2027, 18:00 (Ortszeit Helsinki)"),
    ],
)
def test_dates_and_clocks_follow_the_locale(locale, expected):
    with translation.override(locale):
        assert plain(format_full(EVENING)) == expected


@pytest.mark.parametrize(
    ("zone", "name"),
    [
        ("America/New_York", "New York Time"),
        ("UTC", "Coordinated Universal Time"),
        ("Etc/GMT+5", "GMT-05:00"),
    ],
)
def test_a_zone_is_named_for_its_city_if_it_has_one(zone, name):
    assert format_zone(EVENING.astimezone(ZoneInfo(zone))) == name


@pytest.mark.parametrize(
    ("locale", "metres", "expected"),
    [
        ("en-us", 20, "0.1 mi"),
        ("en-us", 2400, "1.5 mi"),
        ("en-gb", 444, "440 m"),
        ("en-gb", 2400, "1.5 mi"),
        ("de", 2, "10 m"),
        ("de", 997, "1 km"),
        ("de", 2400, "2,4 km"),
    ],
)
def test_distances_follow_the_locale(locale, metres, expected):
    with translation.override(locale):
        assert plain(format_distance(metres)) == expected
