from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection
from django.utils import timezone

from groupvote.outbox.jobs import enqueue


def test_a_healthy_installation_says_so(db, client, capsys):
    enqueue("prune_outbox", due_at=timezone.now() + timedelta(days=1))
    assert client.get("/healthz").json() == {
        "status": "ok",
        "database": "ok",
        "broker": "embedded",
        "oldest_waiting_job_seconds": 0,
        "oldest_waiting_mail_seconds": 0,
    }
    call_command("health")
    assert '"status": "ok"' in capsys.readouterr().out


def test_a_job_that_nobody_takes_degrades_it(db, client):
    enqueue("prune_outbox", due_at=timezone.now() - timedelta(minutes=10))
    health = client.get("/healthz").json()
    assert health["status"] == "degraded"
    assert health["oldest_waiting_job_seconds"] >= 600
    with pytest.raises(CommandError, match="degraded"):
        call_command("health")


def test_without_redis_it_is_degraded_but_stays_in_service(db, client, redis_is_down):
    reply = client.get("/healthz")
    assert reply.status_code == 200
    assert (reply.json()["status"], reply.json()["broker"]) == ("degraded", "down")


def test_without_the_database_it_is_down(db, client):
    def refuse(*_):
        raise OperationalError

    with connection.execute_wrapper(refuse):
        reply = client.get("/healthz")
    assert (reply.status_code, reply.json()["database"]) == (503, "down")
