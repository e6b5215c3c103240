"""One score a place from its members' opinions (Consensus, section 2). Shares sum to 1."""

import numpy as np

from recommender.engine import constants
from recommender.engine.arrays import Bools, Floats


def agreement(initial: Floats, shares: Floats) -> Floats:
    """One minus the population variance."""
    return 1 - shares @ np.square(initial - shares @ initial)


def group_score(initial: Floats, settled: Floats, shares: Floats) -> Floats:
    """The variance is taken before settling, which would shrink it."""
    mean = shares @ settled
    return constants.MEAN_WEIGHT * mean + constants.AGREEMENT_WEIGHT * agreement(initial, shares)


def objection_cost(objects: Bools) -> Floats:
    """What a place loses because members dislike or avoid it; the variance alone is too weak."""
    cost: Floats = constants.OBJECTION * np.log2(1 + objects.sum(axis=0))
    return cost
