import pytest

from groupvote.people.tastes import Need
from groupvote.places.models import Place
from groupvote.places.needs import meets_needs


@pytest.mark.parametrize(
    ("needs", "expected"),
    [
        ([], True),
        ([Need.VEGAN], True),
        (["vegan", "halal"], None),
        (["vegan", "halal", "step_free"], False),
    ],
)
def test_one_no_outweighs_an_unknown_and_an_unknown_outweighs_a_yes(needs, expected):
    assert meets_needs(Place(vegan=True, step_free=False), needs) is expected
