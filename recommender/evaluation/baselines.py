"""What the forecast is compared with: the Consensus paper's models, and a running tally."""

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from recommender.engine import constants
from recommender.engine.arrays import Bools, Floats, look_up
from recommender.engine.cascade import Trials, fit_pulls
from recommender.engine.forecast import View
from recommender.engine.model import Prior
from recommender.engine.regression import fit_logistic, logistic_chance
from recommender.engine.votes import Votes

NO_PRIOR = Prior(pooled=0, strength=0)
# The usual default of logistic regression.
PENALTY = 1.0


def independent(votes: Votes, taught: Bools) -> Floats:
    """Each vote's chance of a like, by logistic regression on who and where in the taught rows."""
    ids = np.column_stack([np.zeros(len(votes)), votes.person, votes.place])
    terms, columns = np.unique(ids * 3 + np.arange(3), return_inverse=True)
    entries = np.repeat(np.arange(len(votes)), 3), columns.ravel()
    design = sparse.csr_array((np.ones(ids.size), entries), (len(votes), len(terms)))
    rows, sign = design[taught], np.where(votes.liked[taught], 1.0, -1.0)

    def loss(weights: Floats) -> tuple[float, Floats]:
        margin = sign * (rows @ weights)
        misfit = np.logaddexp(0, -margin).sum() + PENALTY / 2 * weights @ weights
        return float(misfit), PENALTY * weights - rows.T @ (sign * expit(-margin))

    weights = minimize(loss, np.zeros(design.shape[1]), jac=True, method="L-BFGS-B").x
    chance: Floats = expit(np.asarray(design @ weights)).clip(
        constants.OWN_MARGIN, 1 - constants.OWN_MARGIN
    )
    return chance


def cascade(votes: Votes, own: Floats, taught: Bools, prior: Prior) -> Floats:
    """Equation 1 for each vote. A pair that is not in the taught rows gets the pooled pull."""
    fitted, asked = (
        Trials.of(votes, votes.sightings(rows), own, constants.LIKE) for rows in (taught, ~taught)
    )
    chance = own.copy()
    pulls = look_up(fitted.pairs, fit_pulls(fitted, prior), asked.pairs, prior.pooled)
    chance[asked.vote] = asked.chance(pulls)
    return chance


def tally(votes: Votes, taught: Bools) -> Floats:
    """Logistic regression on the counts of earlier likes and dislikes, and nothing else."""
    sightings = votes.sightings(np.ones(len(votes), bool))
    nothing = np.full(len(votes), constants.OKAY)
    view = View.before(votes, sightings, nothing, np.zeros(len(sightings.vote)))
    every = view.inputs(nothing)
    inputs = {name: every[name] for name in ("bias", "balance", "any_like", "any_dislike", "share")}
    known = {name: values[taught] for name, values in inputs.items()}
    return logistic_chance(inputs, fit_logistic(known, votes.liked[taught], {}, PENALTY))
