"""Time a refit of a million simulated votes, from the database: `python -m benchmarks.refit`.

It works in a scratch folder, or in the empty database that DATABASE_URL names.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from itertools import islice
from pathlib import Path

import django
import numpy as np

from benchmarks.places import report
from recommender.engine.votes import Votes
from recommender.evaluation.simulator import CIRCLE, simulate

VOTES_AN_EVENT = 16


@contextmanager
def scratch_site() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            DJANGO_SETTINGS_MODULE="groupvote.settings",
            GROUPVOTE_DATA_DIR=folder,
            GROUPVOTE_OFFLINE="1",
            REDIS_URL="",
        )
        subprocess.run([sys.executable, "manage.py", "migrate", "--verbosity=0"], check=True)
        django.setup()
        yield Path(folder)


def store_log(votes: Votes, places: Sequence[int], people: Sequence[int]) -> None:
    """A simulated log as decided events. Its places and people are positions in these ids."""
    from django.db import connection, transaction
    from django.utils import timezone

    from groupvote.events.models import Event, Option, Participant
    from groupvote.voting.models import Vote

    past = timezone.now() - timedelta(days=1)
    person, place = np.array(people)[votes.person], np.array(places)[votes.place]

    def create(model, keys, make):  # type: ignore[no-untyped-def]
        """A row for each different key. Returns each vote's row's id."""
        _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
        rows, ids = map(make, first.tolist()), []
        while batch := list(islice(rows, 5000)):
            ids += [row.pk for row in model.objects.bulk_create(batch)]
        return np.array(ids)[inverse]

    closed = {"status": "closed", "starts_at": past, "closed_at": past, "timezone": "UTC"}
    with transaction.atomic(), connection.cursor() as cursor:
        event = create(
            Event, votes.event, lambda at: Event(title="Dinner", organiser_id=person[at], **closed)
        )
        option = create(
            Option, votes.option, lambda at: Option(event_id=event[at], place_id=place[at])
        )
        seat = create(
            Participant,
            (event << 32) + person,
            lambda at: Participant(
                event_id=event[at], person_id=person[at], name="Guest", first_voted_at=past
            ),
        )
        value = np.array(["dislike", "okay", "like"])[(votes.value * 2).astype(int)]
        columns = event, option, seat, value, np.arange(len(votes))
        cursor.executemany(
            f"INSERT INTO {Vote._meta.db_table} (event_id, option_id, participant_id, value, "
            "sequence, is_veto, reason, others_visible, created_at) "
            "VALUES (%s, %s, %s, %s, %s, false, '', true, CURRENT_TIMESTAMP)",
            zip(*(column.tolist() for column in columns), strict=True),
        )


def make_people(count: int) -> list[int]:
    """In a random order, since friends do not sign up one after another."""
    from django.utils import timezone

    from groupvote.people.models import Person

    people = Person.objects.bulk_create(
        Person(email=f"diner{number}@example.com", confirmed_at=timezone.now())
        for number in range(count)
    )
    return np.random.default_rng(1).permutation([person.pk for person in people]).tolist()


def fill(votes: int, people: int) -> None:
    from groupvote.places.models import Place

    circles = -(-people // CIRCLE)
    world = simulate(
        circles=circles,
        events=-(-votes // (circles * VOTES_AN_EVENT)),
        dislike_influence=0.5,
        seed=11,
    )
    town = world.places
    places = Place.objects.bulk_create(
        Place(
            name=f"Place {at}", kind="restaurant", cuisines=[town.cuisine_names[code]], price=price
        )
        for at, (code, price) in enumerate(zip(town.cuisines[:, 0], town.price, strict=True))
    )
    store_log(world.votes, [place.pk for place in places], make_people(circles * CIRCLE))


def time_command(what: str, *options: str) -> None:
    """On one core, while this process keeps writing as voters would."""
    from groupvote.people.models import Person
    from recommender.child import ONE_THREAD

    voter, waits, peak_kb = Person.objects.for_address("voter@example.com"), [], 0
    command = [sys.executable, "manage.py", "refit", "--verbosity=0", *options]
    start, before = time.perf_counter(), os.times()
    with subprocess.Popen(command, env=os.environ | ONE_THREAD) as process:
        os.sched_setaffinity(process.pid, {max(os.sched_getaffinity(0))})
        while process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2]
            peak_kb = int(status.split()[0]) if status else peak_kb
            began = time.perf_counter()
            voter.save()
            waits.append(1000 * (time.perf_counter() - began))
            time.sleep(0.05)
    seconds, busy = time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4])
    print(f"{what:<44}{seconds:8.1f} s ({busy:.1f} s of CPU), {peak_kb // 1024} MB")
    usual, longest = np.percentile(waits, [95, 100])
    print(f"{'  another writer, p95':<44}{usual:8.1f} ms, slowest {longest:.1f} ms")


def time_one_event() -> None:
    from django.db.models import Count
    from django.utils import timezone

    from groupvote.events.models import Event
    from recommender.refitting import learn_from_closed_events

    of_eight = Event.objects.annotate(size=Count("participants")).filter(size=8)
    events = list(of_eight.values_list("pk", flat=True)[:8])

    def close_next() -> None:
        Event.objects.filter(pk__in=events).update(closed_at=timezone.now() - timedelta(days=1))
        Event.objects.filter(pk=events.pop()).update(closed_at=timezone.now())

    def solve() -> None:
        close_next()
        closed = Event.objects.filter(closed_at__gt=timezone.now() - timedelta(hours=1))
        assert learn_from_closed_events() == 8
        closed.update(closed_at=timezone.now() - timedelta(days=1))

    report("The solve after an event of 8", [solve] * 7)
    close_next()
    time_command("The same in a new process", "--closed")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--votes", type=int, default=1_000_000)
    parser.add_argument("--people", type=int, default=5000)
    size = parser.parse_args()
    with scratch_site():
        fill(size.votes, size.people)
        time_command("Full refit")
        time_one_event()


if __name__ == "__main__":
    main()
