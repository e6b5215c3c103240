"""Which places suit an occasion, and how well, whoever is coming."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from recommender.engine import constants
from recommender.engine.arrays import Bools, Floats, Ints
from recommender.engine.places import NO_FEATURE, Places, feature_code
from recommender.engine.reasons import Reason

YES, UNKNOWN, NO = 1, 0, -1


@dataclass(frozen=True)
class Candidates:
    """Places that are near enough, with a value a place in each array.

    `metres` is NaN where unknown. `open` and `fits_needs` hold YES, UNKNOWN or NO; when the group
    has no needs, `fits_needs` is UNKNOWN throughout.
    """

    places: Places
    metres: Floats
    open: Ints
    fits_needs: Ints

    def take(self, rows: Bools | Ints) -> Self:
        return type(self)(
            self.places.take(rows), self.metres[rows], self.open[rows], self.fits_needs[rows]
        )


@dataclass(frozen=True)
class Occasion:
    """`meal` is breakfast, lunch, dinner, coffee or drinks. `party` is the head count.

    Places known to cost more than `budget` (1 to 4; 0 for any) are left out, as are the
    `excluded` ones, such as those that are options already. `rested` ones sink.
    """

    meal: str = "dinner"
    party: int = 1
    budget: int = 0
    excluded: Collection[int] = ()
    rested: Collection[int] = ()


@dataclass(frozen=True)
class Steering:
    """What was asked of this list. `page` is 0 for the first ten, and 1 for ten more."""

    closer: bool = False
    cheaper: bool = False
    cuisine: str = ""
    something_new: bool = False
    page: int = 0


def _by_kind(places: Places, values: Mapping[str, float], otherwise: float) -> Floats:
    found = np.full(len(places), otherwise)
    for kind, value in values.items():
        found[places.kind == feature_code("kind", kind)] = value
    return found


def _suitability(places: Places, meal: str) -> Floats:
    return _by_kind(places, {"": constants.UNKNOWN_KIND, **constants.MEAL_KINDS[meal]}, np.nan)


def eligible(candidates: Candidates, occasion: Occasion, steering: Steering) -> Bools:
    """Unknown is not "no": only what is known rules a place out."""
    places = candidates.places
    keep: Bools = (candidates.open != NO) & (candidates.fits_needs != NO)
    keep &= ~np.isnan(_suitability(places, occasion.meal))
    keep &= ~np.isin(places.id, list(occasion.excluded))
    if occasion.budget:
        keep &= places.price <= occasion.budget
    if steering.cuisine:
        keep &= places.serve_any([steering.cuisine])
    return keep


def merits(candidates: Candidates, occasion: Occasion, steering: Steering) -> dict[Reason, Floats]:
    """The prior on places, part by part, with the steering that needs no history."""
    places = candidates.places
    metres = np.nan_to_num(candidates.metres, nan=np.inf)
    typical = places.serve_any(constants.MEAL_CUISINES.get(occasion.meal, ()))
    large = occasion.party >= constants.LARGE_PARTY
    price = np.where(
        places.price, places.price, _by_kind(places, constants.KIND_PRICES, constants.USUAL_PRICE)
    )
    return {
        Reason.SUITS_MEAL: _suitability(places, occasion.meal) + constants.MEAL_CUISINE * typical,
        Reason.FITS_NEEDS: constants.FITS_NEEDS * (candidates.fits_needs == YES),
        Reason.OPEN: constants.OPEN * (candidates.open == YES),
        Reason.NEAR: constants.NEAR / (1 + metres / constants.HALF_NEAR_METRES)
        + steering.closer * constants.CLOSER / (1 + metres / constants.HALF_CLOSER_METRES),
        Reason.INDEPENDENT: constants.INDEPENDENT * (places.chain == NO_FEATURE),
        Reason.TAKES_RESERVATIONS: constants.TAKES_RESERVATIONS * large * places.takes_reservations,
        Reason.CHEAP: steering.cheaper * constants.CHEAPER * (constants.USUAL_PRICE - price),
    }


def quiet_merits(places: Places, occasion: Occasion) -> Floats:
    """The parts of the prior that would make a dull reason."""
    total: Floats = (
        constants.HAS_WEBSITE * places.has_website
        + constants.HAS_CUISINE * (places.cuisines[:, 0] != NO_FEATURE)
        - constants.RESTED * np.isin(places.id, list(occasion.rested))
    )
    return total
