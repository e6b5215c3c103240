import pytest

from groupvote.places.matching import same_place
from tests.places.samples import north, unsaved

MAPPED = unsaved("Café L'Épi & Co", osm_id="node/1", source="osm", address="3 Mill Lane")


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (unsaved("cafe l’epi and co", None), True),
        (unsaved("The Cafe Lepi Co. Restaurant", None), True),
        (unsaved("Café L'Épi & Co", None, address="Mill Lane 3"), True),
        (unsaved("Café L'Épi & Co", None, address="9 Quay Street"), False),
        (unsaved("Café L'Épi & Co Edinburgh", north(60), source="file"), True),
        (unsaved("Café L'Épi & Co", north(200), source="file"), False),
        (unsaved("Bar L'Épi & Co", source="file"), False),
        (unsaved("Renamed", north(500), osm_id="node/1"), True),
        (unsaved("Café L'Épi & Co", north(10), osm_id="way/2", source="osm"), True),
        (unsaved("Café L'Épi & Co", north(60), osm_id="node/2", source="osm"), False),
        (
            unsaved(
                "Café L'Épi & Co", north(9), osm_id="node/2", source="osm", address="5 Mill Lane"
            ),
            False,
        ),
    ],
)
def test_two_records_of_one_place_are_told_from_two_places(other, expected):
    assert same_place(MAPPED, other) is same_place(other, MAPPED) is expected


@pytest.mark.parametrize(
    ("a", "b"), [("🍜", "🍕"), ("???", "!!!"), ("かき", "かぎ"), ("कल", "काल")]
)
def test_names_that_differ_only_in_symbols_or_marks_stay_apart(a, b):
    assert not same_place(unsaved(a, None), unsaved(b, None))
