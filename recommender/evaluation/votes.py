"""How well each model forecasts the votes of later events."""

from typing import NamedTuple, cast

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.fitting import fit_model, fit_voting, unseen_own_inputs
from recommender.engine.forecast import forecast_votes, own_chance, own_inputs
from recommender.engine.places import Features
from recommender.engine.scores import score
from recommender.engine.taste import Tastes
from recommender.engine.votes import Votes
from recommender.evaluation import baselines
from recommender.evaluation.datasets import TooLittleDataError
from recommender.evaluation.report import Progress, Report

FORECAST = "Groupvote's forecast"
COLUMNS = ("AUC", "Log loss", "Accuracy", "True positives", "False positives")


class Forecasts(NamedTuple):
    """Each model's chance of a like, for these rows of the log."""

    rows: Ints
    chances: dict[str, Floats]


def forecast_later_votes(votes: Votes, progress: Progress) -> Forecasts:
    """Each later vote from the training events and the earlier votes on its option alone."""
    training, later = votes.split()
    tested = np.isin(votes.event, later.event)
    taught, features = ~tested & votes.decisive, Features.of()

    progress("Fitting taste, the pooled pulls and the forecast")
    model = fit_model(training, features)
    tastes = Tastes.learn(model.crowd, training.ratings(), features)
    own = np.zeros(len(votes))
    own[~tested] = own_chance(unseen_own_inputs(model, training, features), model.own_weights)
    own[tested] = own_chance(own_inputs(tastes, later.person, later.place), model.own_weights)
    progress("Fitting each person's pulls")
    fits = fit_voting(model, np.unique(training.person), training, features)
    progress("Fitting the baselines")
    first_voters = baselines.independent(votes, taught & votes.uninfluenced)
    nobody = np.zeros(len(votes), bool)
    chances = {
        "Independent logistic regression": baselines.independent(votes, taught),
        "Cascade as published": baselines.cascade(votes, first_voters, taught, baselines.NO_PRIOR),
        "Cascade with one pooled value": baselines.cascade(votes, own, nobody, model.like_prior),
        "Cascade with its prior": baselines.cascade(votes, own, taught, model.like_prior),
        "Running tally": baselines.tally(votes, taught),
    }
    chances = {name: chance[tested] for name, chance in chances.items()}
    chances[FORECAST] = forecast_votes(model, tastes, fits, later)
    return Forecasts(np.flatnonzero(tested), chances)


def evaluate_votes(votes: Votes, progress: Progress) -> tuple[Report, Forecasts]:
    training, later = votes.split()
    scored = later.decisive
    liked = later.liked[scored]
    if not training.decisive.any() or liked.all() or not liked.any():
        raise TooLittleDataError(
            f"There are too few votes to evaluate ({len(votes):,}). The first four fifths of "
            "the events need a like or a dislike, and the rest need one of each."
        )
    forecasts = forecast_later_votes(votes, progress)
    rows = {
        name: cast(list[float], list(score(chance[scored], liked).values()))
        for name, chance in forecasts.chances.items()
    }
    summary = (
        f"Trained on {len(np.unique(training.event)):,} events ({len(training):,} votes). "
        f"Scored on {len(liked):,} likes and dislikes in the {len(np.unique(later.event)):,} "
        "events that follow."
    )
    return Report(summary, COLUMNS, rows), forecasts
