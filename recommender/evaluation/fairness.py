"""Twenty dinners of one group with a minority taste, with and without fairness over time."""

from typing import NamedTuple

import numpy as np

from recommender.engine import constants
from recommender.engine.arrays import Floats
from recommender.engine.fairness import fairness_weights
from recommender.engine.group import Group, Member
from recommender.engine.model import Model
from recommender.engine.occasion import UNKNOWN, Candidates, Occasion
from recommender.engine.preferences import predict_preferences
from recommender.engine.shortlist import suggest
from recommender.engine.votes import Vote, Votes
from recommender.evaluation.simulator import CUISINES, simulate_town

DINNERS, PLACES, OPTIONS, MAJORITY = 20, 120, 5, 4
# How much a cuisine is enjoyed by those who love it, and when it is nobody's favourite.
LOVED, NEUTRAL, SPREAD = 0.9, 0.5, 0.08
# How much each camp enjoys the other's cuisines.
SHARP_DIVIDE, MILD_DIVIDE = 0.1, 0.3
POLICIES = ("Plain averaging", "Groupvote, fairness off", "Groupvote")


class Happiness(NamedTuple):
    """Enjoyment of the chosen places, from 0 to 1, as a mean over the dinners."""

    least_happy: float
    mean: float


def simulate_dinners(policy: str, divide: float, seed: int) -> Happiness:
    """Four members love three cuisines, and a fifth loves three others.

    The group goes to the top suggestion. Each time it votes on the top five, and those votes
    and the stated loves are all that any policy knows.
    """
    rng = np.random.default_rng(seed)
    places, cuisine = simulate_town(PLACES, rng)
    camp = np.array([0] * MAJORITY + [1])
    usual = np.where(cuisine // 3 == camp[:, None], LOVED, np.where(cuisine < 6, divide, NEUTRAL))
    enjoyment: Floats = np.clip(usual + rng.normal(0, SPREAD, usual.shape), 0, 1)
    unknown = np.full(PLACES, UNKNOWN)
    candidates = Candidates(places, np.zeros(PLACES), unknown, unknown)
    log: list[Vote] = []
    chosen: list[int] = []
    visited: list[int] = []
    for dinner in range(DINNERS):
        votes = Votes.of(log)
        fair = policy == "Groupvote"
        weights = fairness_weights(votes, chosen[::-1]) if fair else {}
        members = [
            Member(person, CUISINES[3 * side : 3 * side + 3], weight=weights.get(person, 1))
            for person, side in enumerate(camp.tolist())
        ]
        group = Group(members, votes.ratings(), places)
        if policy == "Plain averaging":
            mean = predict_preferences(Model(), group, places).initial.mean(axis=0)
            options = np.argsort(-mean, kind="stable").tolist()
        else:
            occasion = Occasion(rested=visited[-1:] if fair else ())
            options = [each.place for each in suggest(Model(), group, candidates, occasion)]
        for rank, place in enumerate(options[:OPTIONS]):
            values = np.digitize(enjoyment[:, place], [1 / 3, 2 / 3]) * constants.OKAY
            log += [
                Vote(dinner, dinner * OPTIONS + rank, place, person, value)
                for person, value in enumerate(values.tolist())
            ]
        chosen.append(dinner * OPTIONS)
        visited.append(options[0])
    happiness = enjoyment[:, visited].mean(axis=1)
    return Happiness(float(happiness.min()), float(happiness.mean()))
