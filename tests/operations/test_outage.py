from redis import RedisError

from groupvote.common import outage
from groupvote.outbox.models import Mail
from tests.factories import Api


def test_people_vote_and_chat_while_redis_is_down(
    dinner, redis_is_down, django_capture_on_commit_callbacks, caplog
):
    ann = Api(dinner.ann)
    with django_capture_on_commit_callbacks(execute=True):
        vote = ann.put(f"{dinner.api}options/{dinner.pizza.pk}/vote/", value="like")
        message = ann.post(f"{dinner.api}messages/", text="Hello")
    assert (vote.json()["likes"], message.status_code) == (1, 201)
    assert [record.levelname for record in caplog.records] == ["WARNING"]


def test_sign_in_codes_stay_limited_while_redis_is_down(db, client, redis_is_down):
    for _ in range(5):
        client.cookies.clear()
        client.post("/sign-in/", {"email": "olive@example.com"})
    assert Mail.objects.filter(name="sign_in_code").count() == 3


def test_redis_is_left_alone_after_a_failure_and_tried_again_later(monkeypatch):
    now, redis = [0], outage.Outage()
    monkeypatch.setattr(outage, "monotonic", lambda: now[0])

    def fail():
        raise RedisError

    def attempt_at(seconds, call=lambda: "redis"):
        now[0] = seconds
        return redis.attempt(call, otherwise=lambda: "memory")

    assert [attempt_at(0), attempt_at(1, fail), attempt_at(2)] == ["redis", "memory", "memory"]
    assert [attempt_at(5, fail), attempt_at(6)] == ["memory", "memory"]
    assert [attempt_at(9), attempt_at(9)] == ["redis", "redis"]
