"""Tells the other processes, through Redis, which event changed. A lost message only delays."""

import asyncio
import secrets
from collections.abc import Callable

import redis
import redis.asyncio
from django.conf import settings

from groupvote.common.outage import redis_client, redis_outage

CHANNEL = "groupvote:changed"
RECONNECT_SECONDS = 1
THIS_PROCESS = secrets.token_hex(4)


def publish(event_id: int) -> None:
    message = f"{THIS_PROCESS} {event_id}"
    redis_outage.attempt_or_skip(lambda: redis_client().publish(CHANNEL, message))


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
