import pytest

from tests.recommender.meals import build_town


@pytest.fixture
def town(db):
    return build_town()


@pytest.fixture
def served(settings):
    """Fits run in the worker itself, which here is the test's process."""
    settings.EMBEDDED = False
