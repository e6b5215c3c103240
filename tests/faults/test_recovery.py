"""Single faults, each at its worst moment."""

import asyncio
import signal
from threading import Event

import pytest
import requests

from tests.installations import Installation, MailServer
from tests.servers import PATIENCE_SECONDS, OpenPage, wait_until

pytestmark = pytest.mark.processes


class HesitantMailServer(MailServer):
    """While `answers` is clear, it takes mail and does not say so."""

    def __init__(self):
        super().__init__()
        self.answers = Event()
        self.answers.set()

    async def handle_DATA(self, *arguments):  # noqa: N802
        reply = await super().handle_DATA(*arguments)
        while not self.answers.is_set():
            await asyncio.sleep(0.02)
        return reply


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("served"), "served", HesitantMailServer()) as site:
        yield site


def kill_between_sending_and_recording(site):
    site.wait_for_mail_to_go()
    site.mail.answers.clear()
    site.meal("killed", guests=1).tokens()
    site.worker.kill()
    site.mail.answers.set()
    held = """SELECT status FROM outbox_mail WHERE "to" = 'killed0@example.com'"""
    assert site.sql(held) == [("running",)]
    site.worker.start()


def assert_it_came_twice_as_one_mail(site):
    site.wait_for_mail_to_go(2 * PATIENCE_SECONDS)
    first, second = site.mail.to("killed0@example.com")
    assert first["Message-ID"] == second["Message-ID"]


def test_a_killed_embedded_server_takes_up_its_mail_at_the_next_start(tmp_path):
    with Installation(tmp_path, "embedded", HesitantMailServer()) as site:
        kill_between_sending_and_recording(site)
        assert_it_came_twice_as_one_mail(site)


def test_a_killed_workers_mail_is_taken_over_when_its_lease_ends(served):
    kill_between_sending_and_recording(served)
    served.sql("UPDATE outbox_mail SET due_at = due_at - interval '1 minute'")
    assert_it_came_twice_as_one_mail(served)


def test_a_mail_is_not_repeated_when_postgresql_crashes_before_it_is_recorded(served):
    served.wait_for_mail_to_go()
    served.mail.answers.clear()
    served.meal("crash", guests=1).tokens()
    served.postgres.stop()
    served.mail.answers.set()
    health = served.health()
    served.postgres.start()
    assert (health.status_code, health.json()["database"]) == (503, "down")
    served.wait_for_mail_to_go()
    assert len(served.mail.to("crash0@example.com")) == 1
    assert served.health().status_code == 200


@pytest.mark.parametrize("fault", ["stopped", "hung"])
def test_voting_goes_on_without_redis_and_mail_follows_it_back(served, fault):
    meal = served.meal(fault, guests=1)
    (token,), late = meal.tokens(), f"late-{fault}@example.com"
    here, there = served.webs
    with OpenPage(f"{there.url}i/{token}/") as page:
        page.catch_up_to(meal.read()["version"])
        served.redis.process.send_signal(signal.SIGSTOP if fault == "hung" else signal.SIGKILL)
        try:
            here.api(token)("PUT", meal.ballot(meal.options[0]), value="like")
            here.api(token)("POST", f"{meal.path}messages/", text="Still here")
            page.catch_up_to(meal.read()["version"])
            meal.organiser("POST", f"{meal.path}participants/", invitees=[late])
            assert served.health().json()["broker"] == "down"
        finally:
            served.redis.stop()
            served.redis.start()
    assert meal.token_of(late)
    wait_until(lambda: served.health().json()["status"] == "ok")
    # Both web processes hear each other again.
    with served.redis.client() as redis:
        wait_until(lambda: redis.pubsub_numsub("groupvote:changed")[0][1] == 2)


def test_web_processes_share_their_rate_limits(served):
    wait_until(
        lambda: all(
            requests.get(f"{web.url}healthz").json()["broker"] == "ok" for web in served.webs
        )
    )
    for web in served.webs * 3:
        browser = requests.Session()
        browser.get(page := f"{web.url}sign-in/")
        form = {"email": "often@example.com", "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        browser.post(page, form)
    assert served.sql("SELECT count(*) FROM outbox_mail WHERE name = 'sign_in_code'") == [(3,)]
