import pytest
from django.test import Client

from groupvote.board.closing import close_event
from groupvote.board.personal_data import forget_old_data
from groupvote.chat.conversation import post_message
from groupvote.events.circles import add_circle_place, save_as_circle
from groupvote.events.guests import set_co_organiser
from groupvote.events.models import Circle, Event, Participant
from groupvote.events.options import add_place, rename_option
from groupvote.outbox.jobs import schedule_periodic_jobs
from groupvote.outbox.models import Job, Mail
from groupvote.people.models import Person
from groupvote.places.models import Place, YelpListing
from groupvote.voting.casting import review_meal
from tests.factories import Dinner, days_ahead, link_of, signed_in
from tests.pages import DAY, MINUTE, join, sign_in, words

pytestmark = pytest.mark.django_db


def by_code(inbox, name):
    inbox.deliver()
    client = Client()
    sign_in(client, inbox, f"{name}@example.com")
    return client


@pytest.mark.parametrize("url", ["/account/download/", "/account/delete/"])
def test_an_old_session_must_get_a_fresh_code_first(dinner, inbox, clock, url):
    ann = by_code(inbox, "ann")
    assert "fresh code" not in words(ann.get(url))
    clock.shift(16 * MINUTE)
    assert "fresh code" in words(ann.get(url))
    assert ann.post(url).url == f"/sign-in/?next={url.replace('/', '%2F')}"
    assert Person.objects.filter(email="ann@example.com").exists()


def test_the_download_holds_ones_own_data_and_nobody_elses(dinner, inbox, clock):
    place = Place.objects.create(name="thai", source="yelp", yelp_id="x", owner=dinner.organiser)
    on_yelp = add_place(dinner.host, place.pk)
    rename_option(dinner.pizza, "Pizza Roma")
    dinner.vote(dinner.pizza, ann="like", bo="dislike")
    dinner.vote(on_yelp, ann="okay")
    post_message(dinner.ann, "Mine")
    post_message(dinner.bo, "Not mine")
    close_event(dinner.event)
    clock.shift(9 * DAY)
    dinner.ann.refresh_from_db()
    review_meal(dinner.ann, "like")
    YelpListing.objects.create(place=place, name="Bangkok Nine")

    response = by_code(inbox, "ann").post("/account/download/")
    data = response.json()
    assert [(each["option"], each["value"]) for each in data["votes"]] == [
        ("Pizza Roma", "like"),
        ("Bangkok Nine", "okay"),
    ]
    assert [each["text"] for each in data["messages"]] == ["Mine"]
    assert (data["events"][0]["title"], data["reviews"][0]["option"]) == (
        "Friday dinner",
        "Pizza Roma",
    )
    assert "learned" in data
    assert response.text.count("@example.com") == 1


def test_a_deleted_guest_leaves_the_event_and_every_table(client, dinner, inbox):
    dinner.vote(dinner.pizza, ann="like")
    post_message(dinner.ann, "Mine")
    join(dinner.event, "Other phone", email="ann@example.com")
    assert "Ann" in words(client.get(link_of(dinner.bo)))
    ann = by_code(inbox, "ann")
    ann.post("/account/delete/")

    page = words(client.get(link_of(dinner.bo)))
    assert ("Ann" in page, "Mine" in page) == (False, False)
    assert client.get(link_of(dinner.ann)).status_code == 404
    assert ann.get("/account/").status_code == 302
    assert not Mail.objects.filter(to="ann@example.com").exists()
    assert not Participant.objects.exclude(unconfirmed_email="").exists()


def test_a_deleted_organisers_event_passes_to_a_co_organiser_or_goes(inbox):
    shared, own = Dinner(), Dinner(guests=["Cy"], places=["Olive’s flat"])
    set_co_organiser(shared.ann, is_organiser=True)
    add_circle_place(save_as_circle(shared.event, shared.organiser), "Canteen")
    close_event(own.event)
    by_code(inbox, "olive").post("/account/delete/")

    assert Event.objects.get().organiser == shared.ann.person
    assert sorted(map(str, Person.objects.all())) == ["ann@example.com", "bo@example.com"]
    assert not Circle.objects.exists()
    assert not Place.objects.public().exists()
    assert not Place.objects.filter(name="Olive’s flat").exists()
    ann = signed_in(shared.ann.person)
    ann.post(f"{shared.url}close/", {"option": shared.pizza.pk})
    assert words(ann.get(shared.url), "#result") == "Pizza"


def test_old_events_go_only_where_a_retention_period_is_set(inbox, settings, clock):
    Dinner(title="Old", guests=["Ann"])
    Dinner(title="Recent", guests=["Bo"], starts_at=days_ahead(30))
    Client().post("/sign-in/", {"email": "typo@example.com"})
    clock.shift(40 * DAY)
    forget_old_data()
    assert (Event.objects.count(), Person.objects.count()) == (2, 3)

    settings.RETENTION_DAYS = 30
    schedule_periodic_jobs()
    Job.objects.exclude(name="forget_old_data").delete()  # The nightly refit is slow.
    clock.shift(DAY + MINUTE)
    inbox.deliver()
    assert Event.objects.get().title == "Recent"
    assert sorted(map(str, Person.objects.all())) == ["bo@example.com", "olive@example.com"]
