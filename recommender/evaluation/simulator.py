"""Seeded circles of friends whose tastes and influence are known."""

from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.places import Place, Places
from recommender.engine.votes import Votes

# The size of the Consensus paper's log: about 16 votes an event.
CIRCLE, EVENTS, HAUNTS = 19, 277, 79
GROUP_SIZES, GROUP_CHANCES, OPTIONS = (2, 4, 8), (0.4, 0.4, 0.2), 4
CUISINES = (
    *("italian", "thai", "indian", "sushi", "burger", "mexican"),
    *("chinese", "greek", "french", "korean", "turkish", "vietnamese"),
)
# Most friends sway each other little, and a few a great deal.
SWAYING_PAIRS, WEAK_PULL = 0.15, 0.05
# Standard deviations, in log odds of a like.
TASTE_SPREAD, QUALITY_SPREAD, GENEROSITY_SPREAD = 1.0, 0.8, 0.4


@dataclass(frozen=True)
class Simulation:
    """Person p is in circle p // CIRCLE. `pulls[p, s]` is the pull on p of their circle's seat s.

    `own` is each vote's true chance of a like with no other vote in view.
    """

    votes: Votes
    places: Places
    own: Floats
    pulls: Floats

    def pull(self, voter: Ints, source: Ints) -> Floats:
        return self.pulls[voter, source % CIRCLE]


def simulate_town(size: int, rng: np.random.Generator) -> tuple[Places, Ints]:
    """Restaurants with ids from 0, and the position in CUISINES of what each serves."""
    cuisine, price = rng.integers(len(CUISINES), size=size), rng.integers(1, 4, size)
    places = Places.of(
        Place(place, cuisines=[CUISINES[cuisine[place]]], price=int(price[place]))
        for place in range(size)
    )
    return places, cuisine


def simulate(
    *,
    circles: int = 1,
    events: int = EVENTS,
    influence: float = 0.6,
    dislike_influence: float = 0.0,
    okay_share: float = 0.0,
    seed: int = 0,
) -> Simulation:
    """`events` for each circle, with votes drawn from the cascade itself.

    `influence` is the pull of a like in the pairs that sway most. A dislike pulls the same pairs,
    `dislike_influence` times as hard.
    """
    rng = np.random.default_rng(seed)
    people, town = circles * CIRCLE, HAUNTS + 20 * (circles - 1)
    places, cuisine = simulate_town(town, rng)
    quality = rng.normal(0, QUALITY_SPREAD, town)
    taste = rng.normal(0, TASTE_SPREAD, (people, len(CUISINES)))
    taste += rng.normal(0, GENEROSITY_SPREAD, (people, 1))
    pulls = influence * np.where(rng.random((people, CIRCLE)) < SWAYING_PAIRS, 1, WEAK_PULL)
    haunts = np.array([rng.choice(town, HAUNTS, replace=False) for _ in range(circles)])

    # Arrays are events by options by turns; the turns past a group's size are dropped at the end.
    total, turns = circles * events, max(GROUP_SIZES)
    circle = np.arange(total) % circles
    size = rng.choice(GROUP_SIZES, total, p=GROUP_CHANCES)
    seat = rng.random((total, CIRCLE)).argsort(axis=1)[:, :turns]
    person = circle[:, None] * CIRCLE + seat
    place = haunts[circle[:, None], rng.random((total, HAUNTS)).argsort(axis=1)[:, :OPTIONS]]
    odds = quality[place][:, :, None] + taste[person[:, None, :], cuisine[place][:, :, None]]
    own = 1 / (1 + np.exp(-odds))
    value = np.zeros(own.shape)
    for turn in range(turns):
        felt = pulls[person[:, turn, None], seat[:, :turn]][:, None, :]
        inclined = rng.random(place.shape) < own[:, :, turn]
        against = value[:, :, :turn] == np.where(inclined, 0, 1)[:, :, None]
        strength = np.where(inclined, dislike_influence, 1)[:, :, None]
        swayed = rng.random(place.shape) >= np.prod(1 - strength * felt * against, axis=2)
        value[:, :, turn] = np.where(rng.random(place.shape) < okay_share, 0.5, inclined ^ swayed)

    event, turn_taken, option = np.nonzero(
        np.broadcast_to(np.arange(turns)[:, None] < size[:, None, None], (total, turns, OPTIONS))
    )
    votes = Votes(
        event=event,
        option=event * OPTIONS + option,
        place=place[event, option],
        person=person[event, turn_taken],
        value=value[event, option, turn_taken],
        visible=np.ones(len(event), bool),
    )
    return Simulation(votes, places, own[event, option, turn_taken], pulls)
