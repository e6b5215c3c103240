"""Redis only makes things quicker, so nobody waits for it while it is down."""

import logging
from collections.abc import Callable
from functools import cache
from time import monotonic
from typing import TypeVar

from django.conf import settings
from kombu.exceptions import OperationalError
from redis import Redis, RedisError

logger = logging.getLogger(__name__)

Result = TypeVar("Result")

RETRY_SECONDS = 3
TIMEOUTS = {"socket_connect_timeout": 0.5, "socket_timeout": 0.5}


@cache
def redis_client() -> Redis:
    return Redis.from_url(settings.REDIS_URL, **TIMEOUTS)


class Outage:
    """After a failure, one call in a few seconds finds out whether Redis is back."""

    def __init__(self) -> None:
        self._retry_at: float | None = None

    def attempt(self, call: Callable[[], Result], *, otherwise: Callable[[], Result]) -> Result:
        if is_retry := self._retry_at is not None:
            if monotonic() < (self._retry_at or 0):
                return otherwise()
            self._retry_at = monotonic() + RETRY_SECONDS
        try:
            result = call()
        except (RedisError, OperationalError) as error:
            if self._retry_at is None:
                logger.warning("Redis is down, so mail and jobs wait. Voting goes on: %s", error)
            self._retry_at = monotonic() + RETRY_SECONDS
            return otherwise()
        if is_retry:
            logger.info("Redis is back")
            self._retry_at = None
        return result

    def attempt_or_skip(self, call: Callable[[], object]) -> None:
        self.attempt(call, otherwise=lambda: None)


redis_outage = Outage()
