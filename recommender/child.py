"""Fitting beside an embedded server, whose own process must stay small and quick."""

import os
import subprocess
import sys

from groupvote.outbox.jobs import RetryError
from recommender.fits import LONGEST_FIT

# More threads would take the other cores from the voters, and gain the fit little.
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"], "1")


def refit_in_child(*options: str) -> None:
    done = subprocess.run(
        [sys.executable, "-m", "django", "refit", "--nice", "--verbosity=0", *options],
        env=os.environ | ONE_THREAD,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=LONGEST_FIT.total_seconds(),
    )
    if done.returncode:
        raise RetryError(f"The fitting process ended with {done.returncode}.\n{done.stderr}")
