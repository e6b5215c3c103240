import os

from hypothesis import HealthCheck, settings

# TEST_EFFORT=20 makes each search twenty times as long.
EFFORT = int(os.environ.get("TEST_EFFORT", 1))


def seeded(examples, **more):
    return settings(
        max_examples=examples * EFFORT,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
        **more,
    )
