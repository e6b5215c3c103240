"""The cascade's geometric program as the paper writes it, with its two misprints corrected."""

import cvxpy as cp
import numpy as np


def solve_literally(trials):
    """The highest log-likelihood, from a variable for each pair and each like."""
    resistance = [cp.Variable(pos=True) for _ in trials.pairs]
    constraints = [b <= 1 for b in resistance]
    factors = []
    for seen, own, followed in zip(
        trials.saw.tolil().rows, trials.own, trials.followed, strict=True
    ):
        unmoved = 1 - own
        for pair in seen:
            unmoved = unmoved * resistance[pair]
        if followed:
            r = cp.Variable(pos=True)
            constraints.append(r + unmoved <= 1)
            factors.append(r)
        else:
            factors.append(unmoved)
    problem = cp.Problem(cp.Maximize(cp.prod(cp.hstack(factors))), constraints)
    problem.solve(gp=True, solver=cp.CLARABEL)
    # The product itself underflows.
    return sum(np.log(factor.value) for factor in factors)
