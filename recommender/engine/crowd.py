"""Fits the taste model to everyone's ratings at once, and chooses its penalties."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from recommender.engine import constants
from recommender.engine.arrays import Floats, split_keys, total_by
from recommender.engine.places import ANY_PLACE, NO_FEATURE, Features
from recommender.engine.regression import solve_ridge
from recommender.engine.taste import Crowd, Terms, personal_entries
from recommender.engine.votes import Ratings


class Penalties(NamedTuple):
    mean: float = constants.MEAN_PENALTY
    place: float = constants.PLACE_PENALTY
    feature: float = constants.FEATURE_PENALTY
    person: float = constants.PERSON_PENALTY
    taste: float = constants.TASTE_PENALTY


_MEAN, _PLACE, _FEATURE, _PERSON, _TASTE = range(len(Penalties._fields))


class _Design:
    """A row a rating and a column a term; `family` says which penalty each column takes."""

    def __init__(self, ratings: Ratings, features: Features) -> None:
        codes = features.at(ratings.place)
        every_row = np.arange(len(ratings))
        blocks = [
            (every_row, np.zeros_like(every_row)),
            (every_row, ratings.place),
            (np.nonzero(codes != NO_FEATURE)[0], codes[codes != NO_FEATURE]),
            personal_entries(ratings.person, codes),
        ]
        self.keys, matrices = [], []
        for rows, entries in blocks:
            keys, columns = np.unique(entries, return_inverse=True)
            self.keys.append(keys)
            matrices.append(
                sparse.csr_array((np.ones(len(rows)), (rows, columns)), (len(ratings), len(keys)))
            )
        self.matrix = sparse.hstack(matrices, format="csr")
        self.family = np.repeat(np.arange(len(blocks)), [len(keys) for keys in self.keys])
        self.family[self.family == _PERSON] += split_keys(self.keys[_PERSON])[1] != ANY_PLACE
        self.surprise = ratings.value - constants.USUAL_PREFERENCE
        self.counts = self.matrix.sum(axis=0)

    def solve(self, penalties: Floats, by_rating: Floats) -> Floats:
        transposed = self.matrix.T
        return solve_ridge(
            lambda terms: transposed @ (self.matrix @ terms),
            self.counts,
            penalties[self.family],
            transposed @ by_rating,
        )

    def total(self, by_term: Floats) -> Floats:
        return total_by(self.family, by_term, len(Penalties._fields))


def choose_penalties(ratings: Ratings, features: Features) -> Penalties:
    """Maximise the evidence by MacKay's updates, which needs no ratings to be held out.

    A family's penalty is the noise variance over the variance of its terms, where only as many
    terms count as the data determines. That number is a trace, estimated with random probes.
    """
    if not len(ratings):
        return Penalties()
    design = _Design(ratings, features)
    count = np.clip(constants.PROBE_RATINGS // len(ratings), 1, constants.MOST_PROBES)
    probes = np.random.default_rng(constants.SEED).choice([-1.0, 1.0], (count, len(ratings)))
    penalties = usual = np.array(Penalties())
    prior = constants.PENALTY_PRIOR_TERMS
    for _ in range(constants.PENALTY_ROUNDS):
        terms = design.solve(penalties, design.surprise)
        traces = [design.total(design.solve(penalties, z) * (design.matrix.T @ z)) for z in probes]
        determined = np.maximum(np.mean(traces, axis=0), 0)
        misfit = np.square(design.surprise - design.matrix @ terms).sum()
        noise = (misfit + prior * constants.USUAL_NOISE) / (
            max(len(ratings) - determined.sum(), 0) + prior
        )
        penalties = (determined + prior) / (design.total(terms**2) / noise + prior / usual)
    return Penalties(*penalties.tolist())


def fit_crowd(ratings: Ratings, features: Features, penalties: Penalties) -> Crowd:
    """Personal terms are fitted too, so that one keen voter does not pass for a crowd."""
    design = _Design(ratings, features)
    terms = design.solve(np.array(penalties), design.surprise)
    return Crowd(
        constants.USUAL_PREFERENCE + float(terms[design.family == _MEAN].sum()),
        penalties.person,
        penalties.taste,
        Terms(design.keys[_PLACE], terms[design.family == _PLACE]),
        Terms(design.keys[_FEATURE], terms[design.family == _FEATURE]),
    )
