"""What each action costs in served mode, for sizing: `python -m benchmarks.served`.

It starts its own PostgreSQL, Redis, two web processes, a worker and beat.
"""

import asyncio
import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path

import psutil

from benchmarks import live, serving
from benchmarks.client import timed_ms
from benchmarks.polls import LARGE, SMALL, GroupvotePoll
from tests.installations import Installation

CALLS, SOCKETS, MAILS = 500, 2000, 200


def cpu_ms(process_id: int) -> float:
    """Of a process and all its children."""
    parent = psutil.Process(process_id)
    return 1000 * sum(sum(each.cpu_times()[:2]) for each in [parent, *parent.children(True)])


def print_cost(site: Installation, label: str, call: Callable[[], object], units: int = 1) -> None:
    parts = [site.web, site.worker, site.postgres, site.redis]
    before = [cpu_ms(part.process.pid) for part in parts]
    times = [timed_ms(call) for _ in range(CALLS if units == 1 else 1)]
    spent = [cpu_ms(part.process.pid) - start for part, start in zip(parts, before, strict=True)]
    figures = [statistics.median(times) / units, *(each / len(times) / units for each in spent)]
    print(f"| {label} | {' | '.join(f'{each:.1f}' for each in figures)} |", flush=True)


async def kilobytes_a_socket(site: Installation, poll: GroupvotePoll) -> float:
    before = serving.memory_mb(site.web)
    sockets = await live.open_sockets(poll, SOCKETS)
    grown = serving.memory_mb(site.web) - before
    await asyncio.gather(*(socket.close() for socket in sockets))
    return grown * 1024 / SOCKETS


def main() -> None:
    live.allow_many_sockets()
    with tempfile.TemporaryDirectory() as folder, Installation(Path(folder), "served") as site:
        small, large = (GroupvotePoll(site.web, site.mail, size) for size in (SMALL, LARGE))
        print("| ms | Wait | Web CPU | Worker CPU | PostgreSQL CPU | Redis CPU |")
        print("|---|---|---|---|---|---|")
        for name, poll in ("small", small), ("large", large):
            print_cost(site, f"Event page, {name}", poll.load_page)
            print_cost(site, f"Vote, {name}", poll.vote_and_see)
        send = serving.invitations_ready_to_send(site.web, site.mail, MAILS)
        print_cost(site, "One invitation of 200", send, units=MAILS)

        large.url = site.webs[1].url  # Where the watchers connect; the voter stays on the first.
        on_every_screen, _reply = live.spread(large, 100)
        print(f"\nA vote on 100 screens of the other process, p95: {on_every_screen:.0f} ms")
        print(f"Memory for a socket: {asyncio.run(kilobytes_a_socket(site, small)):.0f} kB")
        print(f"A web process: {serving.memory_mb(site.webs[1]):.0f} MB")


if __name__ == "__main__":
    main()
