import pytest

from groupvote.common import outage
from tests.smtp import free_port


@pytest.fixture
def redis_is_down(settings, monkeypatch):
    """Served mode, with nothing listening where Redis should be."""
    settings.EMBEDDED, settings.REDIS_URL = False, f"redis://127.0.0.1:{free_port()}"
    settings.CACHES = {
        "default": {
            "BACKEND": "groupvote.common.cache.RedisOrMemoryCache",
            "LOCATION": settings.REDIS_URL,
        }
    }
    monkeypatch.setattr(outage.redis_outage, "_retry_at", None)
    outage.redis_client.cache_clear()
    yield
    outage.redis_client.cache_clear()
