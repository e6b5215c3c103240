import numpy as np
import pytest

from recommender.engine import constants
from recommender.engine.cascade import Trials, fit_prior, fit_pulls
from recommender.engine.model import Prior
from recommender.evaluation.baselines import NO_PRIOR
from recommender.evaluation.simulator import simulate
from tests.recommender.engine.oracle import solve_literally
from tests.recommender.engine.scenes import log, poll


def trials_of(votes, own, side=constants.LIKE):
    return Trials.of(votes, votes.sightings(votes.decisive), np.broadcast_to(own, len(votes)), side)


def repeated(*polls):
    return log(*(poll(*votes, option=option) for option, votes in enumerate(polls)))


def test_the_chance_of_a_like_is_that_of_any_coin_coming_up():
    trials = trials_of(log(poll((1, 1), (2, 0), (3, 1), (4, 0))), own=0.2)
    assert trials.chance(np.full(len(trials.pairs), 0.5)) == pytest.approx([0.6, 0.6, 0.8])


def test_the_fit_reaches_the_literal_geometric_program():
    world = simulate(events=14)
    trials = trials_of(world.votes, world.own.clip(0.02, 0.98))
    reached = trials.log_likelihood(fit_pulls(trials, NO_PRIOR))
    assert reached == pytest.approx(solve_literally(trials), rel=1e-6)


@pytest.mark.parametrize(("side", "own"), [(constants.LIKE, 0.2), (constants.DISLIKE, 0.8)])
def test_following_three_times_in_five_at_one_in_five_is_a_pull_of_a_half(side, own):
    votes = repeated(*[[(1, side), (2, side)]] * 3, *[[(1, side), (2, 1 - side)]] * 2)
    assert fit_pulls(trials_of(votes, own, side), NO_PRIOR) == pytest.approx([0.5], abs=1e-3)


def test_each_pull_maximises_the_posterior():
    world, prior = simulate(events=8), Prior(0.1, 8)
    trials = trials_of(world.votes, 0.4)

    def posterior(pulls):
        beta = prior.pooled * np.log(pulls) + (1 - prior.pooled) * np.log1p(-pulls)
        return trials.log_likelihood(pulls) + prior.strength * beta.sum()

    best = fit_pulls(trials, prior)
    nudges = 0.002 * np.vstack([np.eye(len(best)), -np.eye(len(best))])
    assert max(posterior(best + nudge) for nudge in nudges) < posterior(best)


def test_the_prior_keeps_a_pair_seen_once_near_the_pooled_value():
    trials = trials_of(log(poll((1, 1), (2, 1)), poll((1, 1), (3, 0), option=1)), own=0.5)
    assert fit_pulls(trials, NO_PRIOR) == pytest.approx([1, 0], abs=1e-3)
    assert fit_pulls(trials, Prior(0.1, 16)) == pytest.approx([0.1, 0.1], abs=0.01)


def test_cutting_the_program_between_voters_changes_nothing(monkeypatch):
    trials = trials_of(simulate(events=20).votes, 0.4)
    whole = fit_pulls(trials, Prior())
    monkeypatch.setattr(constants, "VOTES_A_PROGRAM", 40)
    assert fit_pulls(trials, Prior()) == pytest.approx(whole, abs=1e-3)


def test_the_pooled_pull_is_the_mean_pull_and_the_prior_is_weak_when_pairs_differ():
    world = simulate(events=1_000)
    prior = fit_prior(trials_of(world.votes, world.own))
    assert prior.pooled == pytest.approx(world.pulls.mean(), abs=0.03)
    assert prior.strength == min(constants.PRIOR_STRENGTHS)
