from django.test import Client

from groupvote.places.models import Place
from tests.factories import Api, link_of, signed_in


def test_a_personal_link_reads_its_holders_list_only_once_the_event_shares_it(dinner):
    Place.objects.create(name="Hideaway", owner=dinner.ann.person)

    def found_by_link():
        page = Client().get(f"{link_of(dinner.ann)}options/search/", {"q": "hidea"}).text
        return "Hideaway" in page, bool(Api(dinner.ann).get("places/", q="hidea").json()["results"])

    own_page = signed_in(dinner.ann.person).get(f"{dinner.url}options/search/", {"q": "hidea"})
    assert "Hideaway" in own_page.text
    assert found_by_link() == (False, False)
    dinner.vote(dinner.pizza, ann="like")
    assert found_by_link() == (True, True)
