"""Each member's preference for each candidate, before the group talks it over."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from recommender.engine import constants
from recommender.engine.arrays import Bools, Floats, Ints, columns_of, locate, pair_keys
from recommender.engine.group import Group
from recommender.engine.model import Model
from recommender.engine.places import Places, cuisine_codes
from recommender.engine.taste import Leanings, Tastes


@dataclass(frozen=True)
class Preferences:
    """Members by places. `initial` is the own votes where `known`, or else a sum of the parts."""

    initial: Floats
    known: Bools
    objects: Bools
    stated: Floats
    learned: Floats
    heard: Floats
    affordable: Floats


def stated_tastes(group: Group) -> Leanings:
    terms = {
        (member.person, code): lean
        for member in group.members
        for cuisines, lean in [(member.loves, constants.LOVE), (member.avoids, constants.AVOID)]
        for code in cuisine_codes(cuisines)
    }
    keys = pair_keys(*np.array(list(terms), np.int64).reshape(-1, 2).T)
    order = np.argsort(keys)
    return Leanings(keys[order], np.array(list(terms.values()))[order])


def predict_preferences(model: Model, group: Group, places: Places) -> Preferences:
    people, codes, ratings = group.people, places.codes, group.ratings
    order = np.argsort(places.id)

    def grid(person: Ints, place: Ints, values: Floats, gap: float) -> Floats:
        rows, columns = locate(people, person), locate(places.id[order], place)
        here = (rows >= 0) & (columns >= 0)
        table = np.full((len(people), len(places)), gap, np.float32)
        table[rows[here], order[columns[here]]] = values[here]
        return table

    said = stated_tastes(group)
    tastes = Tastes.learn(model.crowd, ratings, group.rated.features, said)
    stated, learned = said.grid(people, codes), tastes.leanings.grid(people, codes)
    hearsay = [member.fit.word_of_mouth for member in group.seated]
    place, adjustment = columns_of(chain.from_iterable(hearsay), 2)
    hearer = np.repeat(people, [len(rows) for rows in hearsay])
    heard = grid(hearer, place.astype(np.int64), adjustment, 0)
    budgets = np.array([member.budget or np.inf for member in group.seated], np.float32)
    excess = np.maximum(places.price.astype(np.float32) - budgets[:, None], 0)
    affordable = constants.OVER_BUDGET * excess
    expected = model.crowd.expect(places.id, codes).astype(np.float32)
    predicted = np.clip(model.crowd.curve(expected + learned) + stated + heard + affordable, 0, 1)
    voted = grid(ratings.person, ratings.place, ratings.value, np.nan)
    known = ~np.isnan(voted)
    # A vote for the place itself speaks louder than a word against its cuisine.
    objects = (voted < constants.OBJECTION_BELOW) | ((stated < 0) & ~(voted > constants.OKAY))
    initial = np.where(known, voted, predicted)
    return Preferences(initial, known, objects, stated, learned, heard, affordable)
