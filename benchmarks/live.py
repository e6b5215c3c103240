"""How long a vote takes to reach every other screen."""

import asyncio
import json
import resource
import time

from websockets.asyncio.client import ClientConnection, connect

from benchmarks.client import p95, timed_ms
from benchmarks.polls import GroupvotePoll

VOTES, VOTES_A_SECOND = 100, 10


def allow_many_sockets() -> None:
    """Call before starting a server, which inherits the limit."""
    _soft, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 8192), most_files))


async def open_sockets(poll: GroupvotePoll, count: int) -> list[ClientConnection]:
    sockets = []
    for number in range(count):
        address = f"ws{poll.url[4:-1]}{poll.paths[number % len(poll.paths)]}live/"
        headers = {"Accept-Language": "en-GB"}
        sockets.append(await connect(address, additional_headers=headers, ping_interval=None))
        await sockets[-1].recv()
    return sockets


async def _measure(poll: GroupvotePoll, watching: int, idle: int, other: GroupvotePoll | None):
    idlers = await open_sockets(other, idle) if other else []
    watchers = await open_sockets(poll, watching)
    arrivals: list[list[tuple[float, str]]] = [[] for _ in watchers]

    async def watch(socket: ClientConnection, seen: list[tuple[float, str]]) -> None:
        async for update in socket:
            seen.append((time.perf_counter(), update))

    tasks = [asyncio.create_task(watch(*each)) for each in zip(watchers, arrivals, strict=True)]
    sent, replies = {}, []
    for _ in range(VOTES):
        start = time.perf_counter()
        replies.append(await asyncio.to_thread(timed_ms, poll.vote_and_see))
        sent[poll.version] = start
        await asyncio.sleep(max(start + 1 / VOTES_A_SECOND - time.perf_counter(), 0))
    await asyncio.gather(*(socket.close() for socket in watchers + idlers), *tasks)

    seen = [[(at, json.loads(update)["version"]) for at, update in each] for each in arrivals]
    on_the_last_screen = [
        1000 * (max(next(at for at, shown in each if shown >= version) for each in seen) - start)
        for version, start in sent.items()
    ]
    return p95(on_the_last_screen), p95(replies)


def spread(
    poll: GroupvotePoll, watching: int, idle: int = 0, other: GroupvotePoll | None = None
) -> tuple[float, float]:
    """p95 in ms from the tap: to the last watcher's screen, and to the voter's reply."""
    return asyncio.run(_measure(poll, watching, idle, other))
