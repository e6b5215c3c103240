"""How good a set of forecasts was."""

from typing import TypedDict

import numpy as np

from recommender.engine import constants
from recommender.engine.arrays import Bools, Floats, total_by

Points = list[tuple[float, float]]


class Scores(TypedDict):
    """The last three take a chance of one half or more as a like."""

    auc: float
    log_loss: float
    accuracy: float
    true_positives: float
    false_positives: float


class HeldOut(Scores):
    """The forecast on the latest fifth of events, fitted on the rest. Ready for JSON.

    `roc` is (false positives, true positives); `calibration` is (forecast, share of likes).
    """

    votes: int
    log_loss_with_no_fit: float
    roc: Points
    calibration: Points


def _roc(chance: Floats, liked: Bools) -> tuple[Floats, Floats]:
    levels, level = np.unique(-chance, return_inverse=True)
    false, true = (
        np.append(0, np.cumsum(total_by(level, side, len(levels)))) / side.sum()
        for side in (~liked, liked)
    )
    return false, true


def score(chance: Floats, liked: Bools) -> Scores:
    """Needs at least one like and one dislike."""
    false, true = _roc(chance, liked)
    called = chance >= 0.5
    return Scores(
        auc=float(np.trapezoid(true, false)),
        log_loss=float(-np.log(np.maximum(np.where(liked, chance, 1 - chance), 1e-6)).mean()),
        accuracy=float((called == liked).mean()),
        true_positives=float(called[liked].mean()),
        false_positives=float(called[~liked].mean()),
    )


def _points(x: Floats, y: Floats) -> Points:
    return list(zip(x.round(4).tolist(), y.round(4).tolist(), strict=True))


def roc_points(chance: Floats, liked: Bools) -> Points:
    false, true = _roc(chance, liked)
    kept = np.unique(np.linspace(0, len(false) - 1, constants.ROC_POINTS).round().astype(int))
    return _points(false[kept], true[kept])


def calibration_points(chance: Floats, liked: Bools) -> Points:
    bins = np.array_split(np.argsort(chance), min(constants.CALIBRATION_BINS, len(chance)))
    return _points(*np.array([(chance[rows].mean(), liked[rows].mean()) for rows in bins]).T)


def is_clearly_worse(held_out: HeldOut | None) -> bool:
    """Whether a fit should be refused.

    Two fits hold out different events, so their scores cannot be compared. Each is compared
    with what no fit at all scores on its own held-out votes.
    """
    if held_out is None or held_out["votes"] < constants.CLEARLY_WORSE_VOTES:
        return False
    return not held_out["log_loss"] <= held_out["log_loss_with_no_fit"] + constants.CLEARLY_WORSE
