"""Tells the other processes, through Redis, which event changed. A lost message only delays."""

import asyncio
import logging
import secrets
from collections.abc import Callable
from functools import cache

import redis
import redis.asyncio
from django.conf import settings

logger = logging.getLogger(__name__)

CHANNEL = "groupvote:changed"
RECONNECT_SECONDS = 1
THIS_PROCESS = secrets.token_hex(4)


@cache
def _client() -> redis.Redis:
    return redis.Redis.from_url(settings.REDIS_URL, socket_connect_timeout=0.5, socket_timeout=0.5)


def publish(event_id: int) -> None:
    try:
        _client().publish(CHANNEL, f"{THIS_PROCESS} {event_id}")
    except redis.RedisError as error:
        logger.warning("Redis is down, so other processes hear of changes late: %s", error)


async def listen(on_change: Callable[[int], None]) -> None:
    client = redis.asyncio.Redis.from_url(
        settings.REDIS_URL, decode_responses=True, socket_timeout=None, socket_keepalive=True
    )
    while True:
        try:
            async with client.pubsub(ignore_subscribe_messages=True) as subscription:
                await subscription.subscribe(CHANNEL)
                async for message in subscription.listen():
                    sender, event_id = message["data"].split()
                    if sender != THIS_PROCESS:
                        on_change(int(event_id))
        except (redis.RedisError, OSError):
            await asyncio.sleep(RECONNECT_SECONDS)
