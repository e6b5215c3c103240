import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender.engine.group import Member
from recommender.engine.model import Model, PersonFit, Pull
from recommender.engine.occasion import NO, UNKNOWN, YES, Occasion, Steering
from recommender.engine.places import Place
from recommender.engine.reasons import Reason
from recommender.engine.taste import Crowd, Terms
from tests.recommender.engine.scenes import order, shortlist, town

TWO = town("thai", "greek")
PLAIN = Place(0)
# Two like the first place and one the second.
SPLIT = [(1, 0, 1), (1, 1, 0.5), (2, 0, 1), (2, 1, 0.5), (3, 0, 0.5), (3, 1, 1)]


def trio(**third):
    return [Member(1), Member(2), Member(3, **third)]


# In each scene one cause, and nothing else, lifts place 1 above place 0.
CAUSES = {
    Reason.NEAR: {"metres": [2_000, 100]},
    Reason.OPEN: {"open": [UNKNOWN, YES]},
    Reason.FITS_NEEDS: {"fits_needs": [UNKNOWN, YES]},
    Reason.SUITS_MEAL: {"places": [Place(0, "fast_food"), Place(1)]},
    Reason.INDEPENDENT: {"places": [Place(0, chain="Big"), Place(1)]},
    Reason.TAKES_RESERVATIONS: {
        "places": [PLAIN, Place(1, takes_reservations=True)],
        "occasion": Occasion(party=8),
    },
    Reason.CHEAP: {"places": [PLAIN, Place(1, price=1)], "steering": Steering(cheaper=True)},
    Reason.NEW: {"voted": [(1, 0, 1)], "steering": Steering(something_new=True)},
    Reason.WITHIN_BUDGET: {
        "places": [Place(0, price=3), Place(1, price=2)],
        "members": [Member(1, budget=2)],
    },
    Reason.LOVED_CUISINE: {"members": [Member(1, loves=["greek"])]},
    Reason.NO_OBJECTIONS: {"members": trio(avoids=["thai"])},
    Reason.LIKED_BEFORE: {"voted": [(1, 1, 1)]},
    Reason.SIMILAR_TO_LIKED: {
        "places": town("thai", "greek", "greek"),
        "voted": [(1, 2, 1)],
        "occasion": Occasion(excluded=[2]),
    },
    Reason.WORD_OF_MOUTH: {"members": [Member(1, fit=PersonFit(word_of_mouth=[[1, 0.1], [9, 1]]))]},
    Reason.POPULAR: {"model": Model(Crowd(places=Terms(np.array([1]), np.array([0.2]))))},
    Reason.GUEST_OF_HONOUR: {"members": trio(guest_of_honour=True), "voted": SPLIT},
    Reason.FAIR_TURN: {"members": trio(weight=3), "voted": SPLIT},
}


@pytest.mark.parametrize("reason", CAUSES)
def test_what_lifts_a_place_is_given_as_its_reason(reason):
    first, second = shortlist(**{"places": TWO, **CAUSES[reason]})
    assert (first.place, second.place) == (1, 0)
    assert reason in first.reasons
    assert set(first.reasons) <= {reason, Reason.LIKED_BEFORE}
    assert reason not in second.reasons


def test_with_equal_weights_the_majority_wins():
    assert order(TWO, trio(), voted=SPLIT) == [0, 1]


def test_an_easy_going_majority_gives_way():
    follows = PersonFit([Pull(3, 0.9, 0.9, 30, True)])
    members = [Member(person, easy_going=0.9, fit=follows) for person in (1, 2)]
    assert order(TWO, [*members, Member(3)], voted=SPLIT) == [1, 0]


def test_a_place_is_not_called_liked_for_being_less_disliked():
    places = town("thai", "greek", "sushi", "thai")
    reasons = [each.reasons for each in shortlist(places, voted=[(1, 0, 0), (1, 1, 0.5)])]
    assert reasons == [()] * 4


def test_a_loved_cuisine_is_named():
    [found, _] = shortlist(town("thai", "pizza greek"), [Member(1, loves=["greek"])])
    assert (found.place, found.cuisine) == (1, "greek")


def test_only_what_is_known_rules_a_place_out():
    places = [Place(0), Place(1), Place(2, "bar"), Place(3, price=3), Place(4), Place(5, kind="")]
    kept = order(
        places,
        occasion=Occasion(budget=2, excluded={4}),
        open=[NO, *[UNKNOWN] * 5],
        fits_needs=[UNKNOWN, NO, *[UNKNOWN] * 4],
        metres=[np.nan] * 6,
    )
    assert kept == [5]


def test_a_known_fit_with_needs_beats_every_other_prior():
    places = [Place(0, cuisines=["thai"], has_website=True), Place(1, "fast_food", chain="Big")]
    assert order(places, fits_needs=[UNKNOWN, YES], open=[YES, UNKNOWN], metres=[0, 5e3]) == [1, 0]


@pytest.mark.parametrize(
    ("meal", "kind"),
    [("breakfast", "cafe"), ("lunch", "restaurant"), ("coffee", "cafe"), ("drinks", "bar")],
)
def test_the_meal_decides_the_kind_of_place(meal, kind):
    kinds = ["fast_food", "ice_cream", "restaurant", "cafe", "bar"]
    places = [Place(index, name) for index, name in enumerate(kinds)]
    assert kinds[order(places, occasion=Occasion(meal))[0]] == kind


def test_one_dislike_sinks_a_place_below_one_with_a_slightly_lower_mean():
    votes = {0: [0, 1, 1, 1, 1, 1, 1, 1], 1: [0.5, 0.5, 0.5, 1, 1, 1, 1, 1]}
    voted = [(p, place, value) for place in votes for p, value in enumerate(votes[place])]
    assert order(TWO, [Member(person) for person in range(8)], voted=voted) == [1, 0]


def test_the_last_dinners_place_is_rested():
    assert order(TWO, voted=[(1, 0, 1)], occasion=Occasion(rested=[0])) == [1, 0]


def test_closer_puts_distance_before_taste():
    scene = {"members": [Member(1, loves=["thai"])], "metres": [2_000, 100]}
    assert order(TWO, **scene) == [0, 1]
    assert order(TWO, **scene, steering=Steering(closer=True)) == [1, 0]


def test_at_most_three_of_a_cuisine_unless_it_was_asked_for():
    places = town(*["thai"] * 4, "greek thai", "greek")
    assert order(places, [Member(1, loves=["thai"])]) == [0, 1, 2, 5]
    asked = shortlist(places, steering=Steering(cuisine="thai"))
    assert [(each.reasons, each.cuisine) for each in asked] == [
        ((Reason.ASKED_CUISINE,), "thai")
    ] * 5


def test_coffee_shops_are_not_capped_at_coffee():
    cafes = [Place(index, "cafe", ["coffee_shop"]) for index in range(5)]
    assert len(order(cafes, occasion=Occasion("coffee"))) == 5


def test_ten_more_repeats_no_place_and_no_chain():
    places = [Place(index, chain="Big" if index >= 14 else "") for index in range(20)]
    pages = [order(places, steering=Steering(page=page)) for page in (0, 1, 2, 10**9)]
    assert pages == [list(range(10)), [10, 11, 12, 13, 14], [], []]


def test_no_candidates_give_no_suggestions():
    assert order([]) == []


def test_a_stranger_alone_among_featureless_places_gets_ten():
    assert order([Place(index, kind="") for index in range(12)]) == list(range(10))


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.permutations(range(5)), st.permutations(range(12)))
def test_the_order_of_members_and_of_candidates_does_not_matter(seats, rows):
    rng, cuisines = np.random.default_rng(0), ["thai", "greek", "sushi", "pizza"]
    places = town(*cuisines * 3)
    voted = [(p, place, rng.choice(3) / 2) for p in range(4) for place in rng.choice(12, 3)]
    members = [
        Member(p, [cuisines[p % 4]], weight=1 + p, fit=PersonFit([Pull(p + 1, 0.3, 0.2, 9, False)]))
        for p in range(5)
    ]
    members[2] = replace(members[2], guest_of_honour=True)
    shuffled = shortlist([places[n] for n in rows], [members[n] for n in seats], voted=voted)
    assert shuffled == shortlist(places, members, voted=voted)


def test_a_request_loads_neither_scipy_nor_cvxpy():
    script = (
        "import sys; from recommender.engine import fairness, outlook, scores, shortlist; "
        "print(sorted({'scipy', 'cvxpy', 'django'} & set(sys.modules)))"
    )
    root = Path(__file__).parents[3]
    assert subprocess.check_output([sys.executable, "-c", script], cwd=root, text=True) == "[]\n"
