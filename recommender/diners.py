"""Who a list or a forecast is for, and how much of what is known of them may be used."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, OuterRef, Q, Subquery

from groupvote.board.snapshot import Board
from groupvote.events.models import Event, Participant
from groupvote.people.models import Person
from groupvote.people.tastes import Ease
from recommender import history
from recommender.engine.group import Member
from recommender.engine.model import PersonFit
from recommender.engine.votes import Votes
from recommender.fitted import Fitted

# How far each answer lets a person be swayed. With no answer it is learned from their votes.
SUSCEPTIBILITY: dict[str, float] = {Ease.FIRM: 0.05, Ease.OPEN: 0.4, Ease.EASY: 0.8}
# Needs are not among these: they count only where they were shared.
REMEMBERED = ("loves", "avoids", "budget", "ease")


@dataclass(frozen=True)
class Diners:
    """`known` are the members whose history counts, and `votes` their other events'."""

    members: list[Member]
    known: Collection[int]
    votes: Votes


def diners_at(board: Board, fitted: Fitted) -> Diners:
    """Everyone who is coming. What they said in this event always counts."""
    event = board.event
    coming = [each for each in board.participants if not each.declined]
    known = _whose_history_counts(event, [each.person_id for each in coming])
    silent = {each.person_id for each in coming if not each.tastes_stated_at}
    remembered, fits = _latest_statements(silent.intersection(known)), fitted.among(known)
    members = [
        _member(
            each.person_id,
            vars(each) if each.tastes_stated_at else remembered.get(each.person_id, {}),
            fits.get(each.person_id),
            guest_of_honour=each.pk == event.guest_of_honour_id,
        )
        for each in coming
    ]
    return Diners(members, known, history.votes_elsewhere(event, known))


def diner_alone(person: Person, fitted: Fitted) -> Diners:
    known = [person.pk]
    said = _latest_statements(known).get(person.pk, {})
    member = _member(person.pk, said, fitted.among(known).get(person.pk))
    return Diners([member], known, history.votes_by(person.pk))


def _whose_history_counts(event: Event, people: Collection[int]) -> list[int]:
    """Anyone can be invited, so an invitation alone must bring nothing of a person with it."""
    voted_with_organiser = Participant.objects.filter(
        person=OuterRef("pk"), first_voted_at__isnull=False, event__organiser=event.organiser_id
    )
    counted = Person.objects.filter(
        Q(pk=event.organiser_id) | Exists(voted_with_organiser), pk__in=people
    )
    return list(counted.values_list("pk", flat=True))


def _latest_statements(people: Collection[int]) -> dict[int, Mapping[str, Any]]:
    """What each last said of their tastes, in their account or in an event."""
    if not people:
        return {}
    in_events = Participant.objects.filter(
        person=OuterRef("pk"), tastes_stated_at__isnull=False, event__is_sample=False
    )
    accounts = Person.objects.filter(pk__in=people)
    latest = accounts.values(
        entry=Subquery(in_events.order_by("-tastes_stated_at").values("pk")[:1])
    )
    columns = ("tastes_stated_at", *REMEMBERED)
    statements = [
        *accounts.exclude(tastes_stated_at=None).values_list("pk", *columns),
        *Participant.objects.filter(pk__in=latest).values_list("person", *columns),
    ]
    return {
        person: dict(zip(REMEMBERED, said, strict=True))
        for person, _when, *said in sorted(statements, key=lambda row: row[1])
    }


def _member(
    person: int, said: Mapping[str, Any], fit: PersonFit | None, *, guest_of_honour: bool = False
) -> Member:
    return Member(
        person,
        loves=said.get("loves", ()),
        avoids=said.get("avoids", ()),
        budget=said.get("budget") or 0,
        easy_going=SUSCEPTIBILITY.get(said.get("ease", "")),
        guest_of_honour=guest_of_honour,
        fit=fit or PersonFit(),
    )
