import pytest

from recommender.engine.votes import Votes
from recommender.evaluation.datasets import RatingsData, TooLittleDataError
from recommender.evaluation.ratings import PRODUCT, evaluate_ratings
from recommender.evaluation.simulator import simulate


def test_taste_beats_the_crowd_which_beats_the_mean():
    world = simulate(circles=6, events=90)
    report, _ = evaluate_ratings(RatingsData.of_log(world.votes, world.places.features), print)
    rmse = {name: row[0] for name, row in report.rows.items()}
    assert rmse[PRODUCT] < rmse["The crowd alone"] < rmse["Global mean"]


def test_an_empty_log_is_too_little():
    data = RatingsData.of_log(Votes.of(), simulate(events=1).places.features)
    with pytest.raises(TooLittleDataError, match="0 to train on"):
        evaluate_ratings(data, print)
