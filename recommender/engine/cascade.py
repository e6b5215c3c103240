"""The decision cascade (Consensus, section 3).

    P(u likes i) = 1 - (1 - p(u|i)) * product over earlier likers v of (1 - p(v|u))

With the votes flipped, the same model gives the pull of dislikes.
"""

import warnings
from dataclasses import dataclass
from typing import Any, Self

import cvxpy
import numpy as np
from scipy import sparse
from scipy.optimize import fminbound

from recommender.engine import constants
from recommender.engine.arrays import Bools, Floats, Ints, split_keys
from recommender.engine.model import Prior
from recommender.engine.votes import Sightings, Votes

# cvxpy's annotations leave out its functions.
cp: Any = cvxpy


@dataclass(frozen=True)
class Trials:
    """One side of the cascade: a row a vote, and a column for each (voter, source) in `pairs`."""

    vote: Ints
    own: Floats
    followed: Bools
    saw: sparse.csr_array[np.float64]
    pairs: Ints

    @classmethod
    def of(cls, votes: Votes, sightings: Sightings, own: Floats, side: float) -> Self:
        """For the votes that saw an earlier `side`. `own` is each vote's chance of a like."""
        pulled = sightings.take(votes.value[sightings.earlier] == side)
        trials, rows = np.unique(pulled.vote, return_inverse=True)
        pairs, columns = np.unique(votes.pairs(pulled), return_inverse=True)
        return cls(
            trials,
            own[trials] if side == constants.LIKE else 1 - own[trials],
            votes.value[trials] == side,
            sparse.csr_array((np.ones(len(rows)), (rows, columns)), (len(trials), len(pairs))),
            pairs,
        )

    def by_pair(self, by_vote: Floats | Bools) -> Floats:
        return np.asarray(by_vote.astype(float) @ self.saw)

    def chance(self, pulls: Floats) -> Floats:
        """Equation 1."""
        chance: Floats = 1 - (1 - self.own) * np.exp(self.saw @ np.log1p(-pulls))
        return chance

    def log_likelihood(self, pulls: Floats) -> float:
        """The log of equation 2."""
        resisted = np.log1p(-self.own) + self.saw @ np.log1p(-pulls)
        followed = np.log(-np.expm1(resisted[self.followed]))
        return float(followed.sum() + resisted[~self.followed].sum())


def fit_prior(trials: Trials) -> Prior:
    """The one pull that best explains all pairs, and how firmly to hold each pair to it."""
    usual = constants.USUAL_PULL

    def misfit(pull: float) -> float:
        guess = usual * np.log(pull) + (1 - usual) * np.log1p(-pull)
        fit = trials.log_likelihood(np.full(len(trials.pairs), pull))
        return -float(fit + constants.USUAL_PULL_SIGHTINGS * guess)

    pooled = float(fminbound(misfit, 1e-4, 0.99))
    # If pulls vary about the pooled value with variance t, the slope of a pair's likelihood
    # there has variance i + t * i**2, where i is its Fisher information.
    chance = trials.chance(np.full(len(trials.pairs), pooled))
    slope = trials.by_pair(trials.followed / chance - 1) / (1 - pooled)
    information = trials.by_pair(1 / chance - 1) / (1 - pooled) ** 2

    def surprise(strength: float) -> float:
        variance = information + pooled * (1 - pooled) / (strength + 1) * information**2 + 1e-12
        unusual = np.log(strength / constants.USUAL_STRENGTH) ** 2
        return float((np.log(variance) + slope**2 / variance).sum() + unusual)

    return Prior(pooled, min(constants.PRIOR_STRENGTHS, key=surprise))


def fit_pulls(trials: Trials, prior: Prior) -> Floats:
    """The most probable pull of each pair. A strength of 0 gives plain maximum likelihood."""
    imagined = prior.strength * prior.pooled
    resisted = trials.by_pair(~trials.followed) + prior.strength - imagined
    # A source that was never followed has this closed form, and needs no solver.
    pulls: Floats = imagined / np.maximum(imagined + resisted, 1e-12)
    open_pairs = np.flatnonzero(trials.by_pair(trials.followed))
    # Sources that were followed in the same votes, and resisted as often, share one variable.
    marks = np.random.default_rng(constants.SEED).random(len(trials.own))
    fingerprint = trials.by_pair(marks * trials.followed) + 1j * resisted
    _, first, twin, copies = np.unique(
        fingerprint[open_pairs], return_index=True, return_inverse=True, return_counts=True
    )
    distinct = open_pairs[first]
    # The program splits by voter, so it is cut between voters into pieces of a good size.
    voter = np.unique(split_keys(trials.pairs[distinct])[0], return_inverse=True)[1]
    votes_a_pair = trials.by_pair(trials.followed / np.diff(trials.saw.indptr))
    work = np.bincount(voter, votes_a_pair[distinct] * copies + 1)
    program = (np.cumsum(work) // constants.VOTES_A_PROGRAM)[voter]
    follows = trials.saw[trials.followed].tocsc()
    log_own = np.log1p(-trials.own[trials.followed])
    solved = np.zeros(len(distinct))
    for number in np.unique(program):
        inside = program == number
        seen = follows[:, distinct[inside].tolist()].tocoo()
        rows, row = np.unique(seen.row, return_inverse=True)
        saw = sparse.csr_array((copies[inside][seen.col].astype(np.float64), (row, seen.col)))
        for_each = copies[inside] * resisted[distinct[inside]], copies[inside] * imagined
        solved[inside] = _solve(saw, log_own[rows], *for_each)
    pulls[open_pairs] = solved[twin]
    return pulls


def _solve(
    saw: sparse.csr_array[np.float64], log_own: Floats, resisted: Floats, imagined: Floats
) -> Floats:
    """The geometric program in the variables log(1 - pull), where it is convex."""
    resistance = cp.Variable(len(resisted))
    gain = resisted @ resistance + cp.sum(cp.log(1 - cp.exp(log_own + saw @ resistance)))
    bounds = []
    if imagined.any():
        gain += imagined @ cp.log(1 - cp.exp(resistance))
    else:
        bounds = [resistance <= 0, resistance >= constants.LOWEST_LOG_RESISTANCE]
    problem = cp.Problem(cp.Maximize(gain), bounds)
    with warnings.catch_warnings(), np.errstate(invalid="ignore", divide="ignore"):
        # Both complain when pulls lie next to 0, where the last digits are of no account.
        warnings.filterwarnings("ignore", "Solution may be inaccurate")
        problem.solve(solver=cp.CLARABEL, accept_unknown=True, **constants.SOLVER_OPTIONS)
    pulls: Floats = -np.expm1(np.minimum(resistance.value, 0))
    return pulls
