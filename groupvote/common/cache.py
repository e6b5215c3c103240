from typing import Any

from django.core.cache.backends.base import BaseCache
from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache

from groupvote.common.outage import TIMEOUTS, redis_outage


def _on_either(operation: str) -> Any:
    def method(self: "RedisOrMemoryCache", *args: Any, **kwargs: Any) -> Any:
        return redis_outage.attempt(
            lambda: getattr(self.shared, operation)(*args, **kwargs),
            otherwise=lambda: getattr(self.local, operation)(*args, **kwargs),
        )

    return method


class RedisOrMemoryCache(BaseCache):
    """While Redis is down each process counts for itself, so rate limits loosen but still hold."""

    def __init__(self, url: str, params: dict[str, Any]) -> None:
        super().__init__(params)
        self.shared = RedisCache(url, {"KEY_PREFIX": "groupvote", "OPTIONS": TIMEOUTS})
        self.local = LocMemCache(url, params)

    add = _on_either("add")
    get = _on_either("get")
    set = _on_either("set")
    incr = _on_either("incr")
    touch = _on_either("touch")
    delete = _on_either("delete")
    clear = _on_either("clear")
