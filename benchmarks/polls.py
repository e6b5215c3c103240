"""The same two polls on Groupvote and on Bitpoll, each used as a guest's browser uses it."""

import gzip
import json
import random
import re
from typing import NamedTuple
from urllib.parse import urlsplit

from benchmarks.client import Browser, csrf_token
from tests.servers import Server
from tests.smtp import SmtpServer, links_in

VALUES = ("like", "okay", "dislike")
WORDS = [
    "shall",
    "we",
    "try",
    "the",
    "new",
    "place",
    "by",
    "the",
    "station",
    "it",
    "was",
    "good",
    "last",
    "time",
    "but",
    "quite",
    "loud",
]
NAMES = [
    "Aino",
    "Ben",
    "Chloé",
    "Dmitri",
    "Eeva",
    "Farid",
    "Greta",
    "Hiro",
    "Ines",
    "Jonas",
    "Kaisa",
    "Luca",
    "Mei",
    "Noor",
    "Otto",
]


class Size(NamedTuple):
    name: str
    people: int
    options: int
    messages: int


SMALL, LARGE = Size("small", 8, 10, 20), Size("large", 100, 30, 200)


def draft(server: Server, label: str, people: int, options: int):
    """Returns the organiser's API client, the event's path in it, and the guests' addresses."""
    api = server.api(server.run("token", f"organiser-{label}@example.com"))
    guests = [f"{NAMES[n % len(NAMES)]} {n} <{label}{n}@example.com>" for n in range(people - 1)]
    event = api(
        "POST",
        "events/",
        title=f"A {label} dinner",
        starts_at="2036-07-10T18:00",
        timezone="Europe/Helsinki",
        latitude=60.1699,
        longitude=24.9444,
        invitees=guests,
    )
    path = f"events/{event['id']}/"
    for added in range(options):
        if added % 10 == 0:
            suggestions = api("GET", f"{path}suggestions/")["results"]
        api("POST", f"{path}options/", place=suggestions[added % 10]["place"])
    return api, path, [f"{label}{n}@example.com" for n in range(people - 1)]


class GroupvotePoll:
    """Made through the API, with real places. Everyone has voted on everything."""

    def __init__(self, server: Server, smtp: SmtpServer, size: Size) -> None:
        self.url, self.rng = server.url, random.Random(size.people)
        self.api, self.api_path, addresses = draft(server, size.name, size.people, size.options)
        self.options = [each["id"] for each in self.api("POST", f"{self.api_path}send/")["options"]]
        self.paths = [urlsplit(links_in(smtp.wait_for(each))[0]).path for each in addresses]
        everyone = [self.api, *(server.api(path.split("/")[-2]) for path in self.paths)]
        for api in everyone:
            for option in self.options:
                api("PUT", f"{self.api_path}options/{option}/vote/", value=self.rng.choice(VALUES))
        for _ in range(size.messages):
            text = " ".join(self.rng.choices(WORDS, k=8))
            self.rng.choice(everyone)("POST", f"{self.api_path}messages/", text=text)
        self.path, self.browser = self.paths[0], Browser(self.url)
        self.csrf = csrf_token(self.browser.text(self.path))
        self.version, self.turn = 0, 0

    def load_page(self) -> None:
        self.browser.fetch(self.path)

    def vote(self) -> None:
        """As a form with no script does, so that nothing is rendered ahead of the next page."""
        self._post("text/html")

    def vote_and_see(self) -> None:
        """As the page's script does. The reply holds the new tally."""
        reply = self._post("application/json")
        update = json.loads(gzip.decompress(reply) if self.browser.is_compressed else reply)
        assert update["version"] > self.version
        self.version = update["version"]

    def first_visit_bytes(self) -> int:
        visitor = Browser(self.url)
        files = set(re.findall(r'(?:src|href)="(/static/[^"]+)"', visitor.text(self.path)))
        return sum(len(visitor.fetch(path)) for path in [self.path, *files])

    def _post(self, accept: str) -> bytes:
        self.turn += 1
        option = self.options[self.turn % len(self.options)]
        value = VALUES[self.turn // len(self.options) % len(VALUES)]
        form = {"csrfmiddlewaretoken": self.csrf, "value": value, "since": self.version}
        return self.browser.fetch(f"{self.path}options/{option}/vote/", form, accept)


class BitpollPoll:
    """The poll `small` or `large`, which a Bitpoll on this computer already holds."""

    def __init__(self, url: str, size: Size) -> None:
        self.url, self.path, self.browser = url, f"/poll/{size.name}/", Browser(url)
        rows = set(re.findall(rf"{self.path}vote/(\d+)/edit/", self.browser.text(self.path)))
        ballot = self.browser.text(f"{self.path}vote/{min(rows)}/edit/")
        radios = [tag for tag in re.findall(r"<input[^>]*>", ballot) if 'type="radio"' in tag]
        choices = {
            re.search(r'name="(\d+)"', tag)[1]: value[1]
            for tag in radios
            if (value := re.search(r'value="(\d+)"', tag))
        }
        assert (len(rows), len(choices)) == (size.people, size.options), "Wrong size of poll"
        self.form = {"csrfmiddlewaretoken": csrf_token(ballot), "vote_id": min(rows), "comment": ""}
        self.form |= choices

    def load_page(self) -> None:
        self.browser.fetch(self.path)

    def vote(self) -> None:
        self.browser.fetch(f"{self.path}vote/", self.form)

    def vote_and_see(self) -> None:
        self.vote()
        self.load_page()
