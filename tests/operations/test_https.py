import pytest


@pytest.fixture(autouse=True)
def _https(db, settings):
    settings.MIDDLEWARE = ["groupvote.operations.https.assume_https", *settings.MIDDLEWARE]
    settings.SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    settings.SECURE_SSL_REDIRECT = True


def test_what_the_proxy_calls_plain_http_is_redirected(client):
    reply = client.get("/sign-in/", headers={"X-Forwarded-Proto": "http"})
    assert reply.url == "https://testserver/sign-in/"


def test_a_proxy_that_says_nothing_causes_no_loop(client):
    assert client.get("/sign-in/").status_code == 200
