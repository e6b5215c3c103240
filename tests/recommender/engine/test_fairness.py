import pytest

from recommender.engine.constants import FAIRNESS, FAIRNESS_DECAY
from recommender.engine.fairness import fairness_weights
from tests.recommender.engine.scenes import log, poll


def dinner(event, on_chosen, on_other=()):
    return poll(*on_chosen, event=event, option=2 * event) + poll(
        *on_other, event=event, option=2 * event + 1
    )


def test_losers_gain_weight_and_the_latest_loss_counts_most():
    votes = log(dinner(0, [(1, 1), (2, 0)], [(2, 1)]), dinner(1, [(1, 1), (3, 0)], [(3, 1)]))
    assert fairness_weights(votes, chosen=[2, 0]) == pytest.approx(
        {3: 1 + FAIRNESS, 2: 1 + FAIRNESS * FAIRNESS_DECAY}
    )


def test_someone_who_was_offered_nothing_they_like_has_lost_too():
    votes = log(dinner(0, [(1, 1), (2, 0)], [(2, 0)]))
    assert fairness_weights(votes, chosen=[0]) == {2: 1 + FAIRNESS / 2}


def test_nobody_gains_from_a_happy_dinner_or_one_with_no_votes():
    assert fairness_weights(log(dinner(0, [(1, 1), (2, 1)])), chosen=[0, 77]) == {}
