import pytest
from django.core.cache import cache

from groupvote.places.catalogue import seed_catalogue
from tests import factories
from tests.smtp import SmtpServer


@pytest.fixture(autouse=True)
def fresh_rate_limits():
    cache.clear()


@pytest.fixture(scope="session")
def smtp_server():
    with SmtpServer() as server:
        yield server


@pytest.fixture
def inbox(smtp_server, settings, db):
    """A real SMTP server that the app sends to. `inbox.deliver()` plays the worker."""
    smtp_server.reset()
    smtp_server.configure(settings)
    return smtp_server


@pytest.fixture
def helsinki(db):
    seed_catalogue()


@pytest.fixture
def dinner(db):
    """An open event: Olive organises; Ann and Bo are invited; Pizza and Sushi are on the ballot."""
    return factories.Dinner()
