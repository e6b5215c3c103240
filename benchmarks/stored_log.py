"""Simulated votes, stored as the product's own rows. Import it once Django is set up."""

from collections.abc import Sequence
from datetime import timedelta

import numpy as np
from django.db import connection, transaction
from django.utils import timezone

from groupvote.events.models import Event, Option, Participant
from groupvote.people.models import Person
from groupvote.places.batches import batches
from groupvote.places.models import Place
from groupvote.voting.models import Vote
from recommender.engine.votes import Votes
from recommender.evaluation.simulator import CIRCLE, simulate

VOTES_AN_EVENT = 16


def store_log(votes: Votes, places: Sequence[int], people: Sequence[int]) -> None:
    """A simulated log as decided events. Its places and people are positions in these ids."""
    past = timezone.now() - timedelta(days=1)
    person, place = np.array(people)[votes.person], np.array(places)[votes.place]

    def create(model, keys, make):
        """A row for each different key. Returns each vote's row's id."""
        _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
        rows = batches(map(make, first.tolist()))
        ids = [row.pk for batch in rows for row in model.objects.bulk_create(batch)]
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
        if connection.vendor == "postgresql":
            cursor.execute("ANALYZE")  # Autovacuum would have, had the rows come over years.


def make_people(count: int) -> list[int]:
    """In a random order, since friends do not sign up one after another."""
    people = Person.objects.bulk_create(
        Person(email=f"diner{number}@example.com", confirmed_at=timezone.now())
        for number in range(count)
    )
    return np.random.default_rng(1).permutation([person.pk for person in people]).tolist()


def store_circles(votes: int, people: int) -> None:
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
