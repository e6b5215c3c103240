"""The embedded server as a whole: starting, idling, mailing, and voting during a refit."""

import re
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.client import p95, timed_ms
from benchmarks.polls import GroupvotePoll, draft
from tests.servers import Server
from tests.smtp import SmtpServer

REFIT_VOTES, REFIT_PEOPLE = 100_000, 500


def memory_mb(server: Server) -> float:
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.search(r"VmRSS:\s+(\d+)", status)[1]) / 1024


def invitations_ready_to_send(
    server: Server, smtp: SmtpServer, count: int
) -> Callable[[], tuple[float, float]]:
    """Sending returns the call's time in ms, and the seconds until the last mail has arrived."""
    api, path, addresses = draft(server, "party", count + 1, 4)
    smtp.reset()

    def send() -> tuple[float, float]:
        start = time.perf_counter()
        call = timed_ms(lambda: api("POST", f"{path}send/"))
        while len(smtp.messages) < len(addresses):
            assert time.perf_counter() - start < 120
            time.sleep(0.01)
        return call, time.perf_counter() - start

    return send


def votes_during_a_refit(server: Server, poll: GroupvotePoll) -> tuple[float, int]:
    """p95 in ms, and of how many votes."""
    script = (
        "import django; django.setup()\n"
        "from benchmarks.stored_log import store_circles\n"
        "from groupvote.outbox.jobs import enqueue\n"
        f"store_circles({REFIT_VOTES}, {REFIT_PEOPLE}); enqueue('refit')"
    )
    environment = server.environment | {"DJANGO_SETTINGS_MODULE": "groupvote.settings"}
    subprocess.run([sys.executable, "-c", script], env=environment, check=True)

    def is_refitting() -> bool:
        tasks = Path(f"/proc/{server.process.pid}/task").glob("*/children")
        return any(each.read_text() for each in tasks)

    deadline, times = time.monotonic() + 120, []
    while not is_refitting():
        assert time.monotonic() < deadline, "No refit began"
        time.sleep(0.1)
    while is_refitting() and time.monotonic() < deadline:
        times.append(timed_ms(poll.vote_and_see))
        time.sleep(0.05)
    return p95(times), len(times)
