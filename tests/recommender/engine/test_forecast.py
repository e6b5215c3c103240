from dataclasses import asdict

import numpy as np
import pytest

from recommender.engine.forecast import View, forecast_votes
from recommender.engine.model import Model, PersonFit, Pull
from recommender.engine.places import Features
from recommender.engine.regression import fit_logistic
from recommender.engine.scores import calibration_points, score
from recommender.engine.taste import Crowd, Tastes
from tests.recommender.engine.scenes import log, poll, ratings


def last_chance(*earlier, fit=None):
    tastes = Tastes.learn(Crowd(), ratings(), Features.of())
    votes = log(poll(*earlier, (9, 1)))
    return forecast_votes(Model(), tastes, {9: fit or PersonFit()}, votes)[-1]


def test_with_no_fit_likes_raise_the_chance_and_dislikes_lower_it():
    assert last_chance((1, 0)) < last_chance() == last_chance((1, 0.5)) < last_chance((1, 1))


def test_it_matters_who_cast_the_earlier_vote():
    fit = PersonFit([Pull(source=1, like=0.6, dislike=0.6, seen=20, clear=True)])
    assert last_chance((1, 1), fit=fit) > last_chance((2, 1), fit=fit)
    assert last_chance((1, 0), fit=fit) < last_chance((2, 0), fit=fit)


def test_a_habit_of_liking_raises_the_chance():
    assert last_chance(fit=PersonFit(habit=0.5)) > last_chance()


def test_a_view_built_vote_by_vote_is_the_view_of_the_whole_log():
    liked, own = np.array([True, False, False, True]), np.array([0.2, 0.9, 0.5, 0.6])
    whole = View.of(1, np.zeros(4, int), liked, own, np.zeros(4))
    built = View.of(1, np.zeros(1, int), liked[:1], own[:1], np.zeros(1))
    for turn in range(1, 4):
        built = built.after(liked[[turn]], ~liked[[turn]], own[[turn]])
        built = built.after(np.array([False]), np.array([False]), own[[turn]])
    assert asdict(built) == {name: pytest.approx(x) for name, x in asdict(whole).items()}


def test_logistic_regression_finds_the_log_odds_from_a_bad_start():
    outcome = np.array([True, True, True, False])
    weights = fit_logistic({"bias": np.ones(4)}, outcome, {"bias": -8}, penalty=1e-6)
    assert weights == {"bias": pytest.approx(np.log(3), abs=1e-3)}


def test_scores_give_tied_forecasts_half_credit():
    chance, liked = np.array([0.8, 0.5, 0.5, 0.2]), np.array([True, True, False, False])
    assert score(chance, liked) == {
        "auc": 0.875,
        "log_loss": pytest.approx(-np.log(0.8 * 0.5) / 2),
        "accuracy": 0.75,
        "true_positives": 1,
        "false_positives": 0.5,
    }
    assert calibration_points(chance, liked)[::3] == [(0.2, 0), (0.8, 1)]
