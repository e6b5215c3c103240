"""What a fit produces: one `Model` for everyone, and a `PersonFit` for each person."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np

from recommender.engine import constants
from recommender.engine.regression import Weights
from recommender.engine.taste import Crowd, Curve, Terms

_NUMBERS = ("mean", "person_penalty", "taste_penalty", "curve")


class Blend(NamedTuple):
    """The share of collaborative filtering, and equation 11's susceptibility to contagion."""

    neighbours: float = 0.0
    susceptibility: float = 0.0


class Prior(NamedTuple):
    """Beta(1 + strength * pooled, 1 + strength * (1 - pooled)) on each pull."""

    pooled: float = constants.USUAL_PULL
    strength: float = constants.USUAL_STRENGTH


class Pull(NamedTuple):
    """The chance that a like, or a dislike, from `source` carries a person along.

    `seen` counts the source's votes that the person saw before casting their own. Show a pair
    to anyone only if it is `clear` of shuffled votes.
    """

    source: int
    like: float
    dislike: float
    seen: int
    clear: bool


class PersonFit(NamedTuple):
    """`Pull` rows and (place, adjustment) pairs. Plain tuples, or lists from JSON, do as well.

    `habit` is how much readier the person is to like than the forecast expects, in log odds.
    """

    pulls: Sequence[tuple[int, float, float, int, bool]] = ()
    word_of_mouth: Sequence[tuple[int, float]] = ()
    habit: float = 0.0


@dataclass(frozen=True)
class Model:
    """The global part of a fit. `Model()` serves an installation that has no fit yet.

    `fold_crowds[k]` has seen no event whose id leaves remainder k.
    """

    crowd: Crowd = field(default_factory=Crowd)
    fold_crowds: Sequence[Crowd] = (Crowd(),) * constants.FOLDS
    blend: Blend = field(default_factory=Blend)
    like_prior: Prior = field(default_factory=Prior)
    dislike_prior: Prior = field(default_factory=Prior)
    own_weights: Weights = field(default_factory=constants.USUAL_OWN_WEIGHTS.copy)
    forecast_weights: Weights = field(default_factory=constants.USUAL_FORECAST_WEIGHTS.copy)
    okay_share: float = constants.USUAL_OKAY_SHARE

    def dump(self) -> tuple[dict[str, Any], bytes]:
        """Small parameters for a JSON column, and the terms of places for a binary one."""
        crowds = [self.crowd, *self.fold_crowds]
        parameters = {
            "crowds": [{name: getattr(each, name) for name in _NUMBERS} for each in crowds],
            "blend": self.blend._asdict(),
            "like_prior": self.like_prior._asdict(),
            "dislike_prior": self.dislike_prior._asdict(),
            "own_weights": dict(self.own_weights),
            "forecast_weights": dict(self.forecast_weights),
            "okay_share": self.okay_share,
        }
        stream = io.BytesIO()
        for crowd in crowds:
            for terms in (crowd.places, crowd.features):
                np.save(stream, terms.keys)
                np.save(stream, terms.values)
        return parameters, stream.getvalue()

    @classmethod
    def load(cls, parameters: Mapping[str, Any], terms: bytes) -> Self:
        stream = io.BytesIO(terms)

        def next_terms() -> Terms:
            return Terms(np.load(stream), np.load(stream))

        crowd, *fold_crowds = (
            Crowd(next_terms(), next_terms(), **{**numbers, "curve": Curve(*numbers["curve"])})
            for numbers in parameters["crowds"]
        )
        return cls(
            crowd,
            fold_crowds,
            Blend(**parameters["blend"]),
            Prior(**parameters["like_prior"]),
            Prior(**parameters["dislike_prior"]),
            parameters["own_weights"],
            parameters["forecast_weights"],
            parameters["okay_share"],
        )
