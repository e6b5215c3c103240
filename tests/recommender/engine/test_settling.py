import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender.engine import constants
from recommender.engine.group import Group, Member
from recommender.engine.group_score import group_score, objection_cost
from recommender.engine.model import Model, PersonFit, Pull
from recommender.engine.settling import Sway, honour, learn_sway, settle

PAPER = Sway(
    np.array([0.9, 0.9, 0.5]), np.array([[0.1, 0.1, 0.8], [0.1, 0.1, 0.8], [0.25, 0.25, 0.5]])
)
any_group = given(st.integers(1, 7), st.integers(0, 10_000).map(np.random.default_rng))
quick = settings(derandomize=True, max_examples=60, deadline=None)


def random_sway(size, rng, **member):
    pulls = rng.random((size, size, 2)) ** 3
    members = [
        Member(u, fit=PersonFit([Pull(v, *pulls[u, v], 9, False) for v in range(size)]), **member)
        for u in range(size)
    ]
    return learn_sway(Model(), Group(members))


def test_the_papers_example_settles_as_printed():
    settled = settle(np.array([[2.0], [3], [5]]), PAPER, np.zeros((3, 1), bool)).ravel()
    assert settled.round(5).tolist() == [4.51897, 4.61897, 4.85632]
    assert settled.mean().round(5) == 4.66475


def test_iterating_for_a_firm_member_reaches_the_closed_form():
    sway, initial = PAPER._replace(susceptibility=np.full(3, 0.5)), np.array([[0.0], [0.5], [1]])
    firmer = PAPER._replace(susceptibility=np.array([0.5 * constants.FIRMNESS, 0.5, 0.5]))
    settled = settle(initial, sway, np.array([[True], [False], [False]]))
    assert settled == pytest.approx(firmer.total() @ initial, abs=1e-4)


def test_with_no_history_nobody_is_swayed_and_the_score_is_the_papers():
    sway = learn_sway(Model(), Group([Member(1), Member(2)]))
    initial = np.array([[1.0], [0.5]])
    settled = settle(initial, sway, np.ones((2, 1), bool))
    assert sway.attention.tolist() == [[0.5, 0.5]] * 2
    assert group_score(initial, settled, np.full(2, 0.5)) == pytest.approx(
        [0.4 * 1.5 + 0.2 * (1 - 0.0625)]
    )


def test_attention_follows_the_learned_pulls_and_unseen_pairs_get_the_pooled_one():
    first = Member(1, fit=PersonFit([Pull(2, 0.2, 0.1, 9, False)]))
    sway = learn_sway(Model(), Group([Member(3), first, Member(2, easy_going=5)]))
    assert sway.attention[0] == pytest.approx([0, 0.75, 0.25])
    assert sway.susceptibility == pytest.approx([1 - 0.85 * 0.95, 0.9, 0])


@quick
@any_group
def test_settled_opinions_stay_within_the_initial_range(size, rng):
    sway = honour(random_sway(size, rng, easy_going=rng.random()), np.arange(size) == 0)
    initial = rng.random((size, 5))
    settled = settle(initial, sway, rng.random(initial.shape) < 0.3)
    assert (settled >= initial.min(axis=0) - 1e-9).all()
    assert (settled <= initial.max(axis=0) + 1e-9).all()


@quick
@any_group
def test_with_learned_susceptibility_a_higher_preference_never_lowers_the_score(size, rng):
    sway, shares = random_sway(size, rng), rng.dirichlet(np.ones(size))
    initial = rng.choice([0, 0.1, 0.5, 0.9], (size, 30))
    known, raised = rng.random(initial.shape) < 0.3, initial.copy()
    raised[rng.integers(size)] += 0.1
    before, after = (
        group_score(x, settle(x, sway, known), shares) - objection_cost(known & (x < 0.3))
        for x in (initial, raised)
    )
    assert (after >= before - 1e-9).all()
