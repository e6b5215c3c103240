"""Whether a place suits what a group needs. Not known is not the same as no."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from groupvote.places.models import NEED_FIELDS, Place

# In this order, the answer to several questions at once is the least of the answers.
NO, UNKNOWN, YES = -1, 0, 1
_CODES = {False: NO, None: UNKNOWN, True: YES}
_ANSWERS = {code: answer for answer, code in _CODES.items()}


def encode(answers: Iterable[bool | None]) -> NDArray[np.int8]:
    return np.array([_CODES[answer] for answer in answers], dtype=np.int8)


def fit(answers: NDArray[np.int8], needs: Iterable[str]) -> NDArray[np.int8]:
    """NO, UNKNOWN or YES for each row of `answers`, whose columns are NEED_FIELDS."""
    columns = [NEED_FIELDS.index(need) for need in needs]
    return np.asarray(answers[..., columns].min(axis=-1, initial=YES))


def meets_needs(place: Place, needs: Iterable[str]) -> bool | None:
    return _ANSWERS[int(fit(encode(getattr(place, need) for need in NEED_FIELDS), needs))]
