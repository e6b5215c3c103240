import numpy as np
import pytest

from recommender.engine.crowd import tune
from recommender.engine.model import Blend
from recommender.engine.places import Features
from recommender.engine.taste import Crowd, Tastes
from recommender.engine.votes import Ratings
from recommender.engine.word_of_mouth import Friendships, Grapevine, Opinions, fit_blend
from tests.recommender.engine.scenes import log, poll, ratings


def test_contagion_is_blended_in_by_susceptibility_only_where_it_activates():
    opinions = Opinions(np.full(2, 0.4), np.full(2, 0.8), np.full(2, 0.5), np.array([np.nan, 1]))
    assert opinions.blended(Blend(0.5, 0.2)) == pytest.approx([0.5, 0.8 * 0.5 + 0.2])
    assert opinions.blended(Blend(0.5, 1)) == pytest.approx([0.5, 1])


def test_closeness_counts_dinners_not_votes():
    votes = log(
        poll((1, 1), (2, 1), (3, 1)),
        poll((1, 1), (3, 1), option=1),
        poll((1, 1), (2, 0), event=1, option=2),
    )
    ties = {(p, f): close for p, f, close in zip(*Friendships.from_votes(votes), strict=True)}
    assert (ties[1, 2], ties[2, 1], ties[1, 3], len(ties)) == (2, 2, 1, 6)


def test_a_friends_votes_move_only_places_that_one_does_not_know():
    known = ratings((1, 10, 0.5), (2, 10, 1), (2, 11, 1), (2, 12, 0))
    tastes = Tastes.learn(Crowd(), known, Features.of())
    grapevine = Grapevine(tastes, Friendships.of([(2, 1)]), levels=3)
    heard, stranger = grapevine.adjustments(np.array([1, 99]), Blend(0, 0.5))
    assert heard == [(12, pytest.approx(-0.29)), (11, pytest.approx(0.21))]
    assert stranger == []


@pytest.mark.parametrize("friends_agree", [True, False])
def test_the_blend_trusts_friends_and_neighbours_only_when_they_foretell_ratings(friends_agree):
    rng = np.random.default_rng(0)
    person, place = np.nonzero(rng.random((60, 40)) < 0.6)
    value = rng.choice(2, (60, 40))[person // 6 if friends_agree else person, place]
    known, features = Ratings.mean_of(person, place, value), Features.of()
    friends = Friendships.of([(a, b) for a in range(60) for b in range(a // 6 * 6, a)])
    blend = fit_blend(known, features, friends, tune(known, features), levels=2)
    assert sum(blend) > 0.8 if friends_agree else sum(blend) < 0.15
