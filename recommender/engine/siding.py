"""Which pairs side with each other more than a good place or a shared taste explains.

The votes on each option are imagined shuffled among its voters. That keeps how good the place
is and loses who followed whom. The mean and variance over all shuffles have a closed form.
"""

import numpy as np

from recommender.engine import constants
from recommender.engine.arrays import Bools, Floats, Ints, pair_keys, total_by
from recommender.engine.votes import Sightings, Votes


def compare_with_shuffles(
    votes: Votes, sightings: Sightings, own: Floats
) -> tuple[Ints, Ints, Bools]:
    """Each (voter, source) key, how often the source was seen, and whether it stands clear."""
    options, option = np.unique(votes.option, return_inverse=True)
    counted = votes.decisive

    def by_option(values: Floats | Bools) -> Floats:
        return total_by(option, np.where(counted, values, 0.0), len(options))

    voters = by_option(counted)
    surprise = votes.value - own
    surprise -= (by_option(surprise) / np.maximum(voters, 1))[option]
    squares, ways = by_option(surprise**2), np.maximum(voters * (voters - 1), 1)
    mean = -squares / ways
    variance = (squares**2 - by_option(surprise**4)) / ways - mean**2

    vote, earlier = sightings
    pairs, pair, seen = np.unique(
        pair_keys(votes.person[vote], votes.person[earlier]),
        return_inverse=True,
        return_counts=True,
    )
    agreement = surprise[vote] * surprise[earlier] - mean[option[vote]]
    excess = total_by(pair, agreement * counted[earlier], len(pairs))
    spread = total_by(pair, variance[option[vote]] * counted[earlier], len(pairs))
    clear = excess > constants.CLEAR_DEVIATIONS * np.sqrt(np.maximum(spread, 1e-9))
    return pairs, seen, clear & (seen >= constants.CLEAR_SIGHTINGS)
