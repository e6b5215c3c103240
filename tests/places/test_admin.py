import pytest
from django.contrib.auth.models import Permission
from django.core.exceptions import PermissionDenied
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import resolve, reverse

from groupvote.outbox.jobs import run_due_jobs
from groupvote.places.models import Area, Place, YelpListing
from tests.places.samples import HERE, names, place
from tests.stand_ins import element

PLACES = "admin:places_place_changelist"


@pytest.fixture
def as_admin(client, ann):
    ann.is_staff = ann.is_superuser = True
    ann.save()
    client.force_login(ann)
    return client


@pytest.mark.parametrize("model", ["place", "area", "yelplisting"])
def test_lists_have_no_queries_a_row(as_admin, bob, model):
    counts = []
    for radii in range(1), range(1, 6):
        for radius_m in radii:
            YelpListing.objects.create(place=place("Inn", owner=bob), name="Inn")
            Area.objects.create(**HERE._asdict(), radius_m=radius_m)
        with CaptureQueriesContext(connection) as queries:
            page = as_admin.get(reverse(f"admin:places_{model}_changelist"))
        assert page.context["cl"].result_count == radii.stop
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_search_ignores_case_and_accents(as_admin):
    place("Café Ky")
    place("Ladle")
    assert names(as_admin.get(reverse(PLACES), {"q": "CAFÉ k"}).context["cl"].result_list) == [
        "Café Ky"
    ]


def test_a_place_is_edited_with_cuisines_as_words(as_admin, changed):
    ladle = place("Ladle", cuisines=["thai", "sushi"], osm_id="node/1")
    url = reverse("admin:places_place_change", args=[ladle.pk])
    assert 'value="thai, sushi"' in as_admin.get(url).text
    assert as_admin.post(url, {"name": "", "cuisines": "thai"}).status_code == 200
    as_admin.post(url, {"name": "Spoon", "cuisines": "Greek, Steak", "source": "osm"})
    ladle.refresh_from_db()
    assert (ladle.cuisines, ladle.osm_id, changed) == (
        ["greek", "steak_house"],
        "node/1",
        [ladle.pk],
    )


def test_places_are_retired(as_admin):
    as_admin.post(reverse(PLACES), {"action": "retire", "_selected_action": place("Ladle").pk})
    assert Place.objects.get().retired_at


def test_an_area_is_filled_again(as_admin, overpass):
    area = Area.objects.create(**HERE._asdict(), radius_m=500, state="ready")
    overpass.elements = [element(1, "Ladle", *HERE)]
    url = reverse("admin:places_area_changelist")
    as_admin.post(url, {"action": "refill", "_selected_action": area.pk})
    run_due_jobs()
    assert "1 added, 0 updated, 0 skipped, 0 retired" in as_admin.get(url).text


def test_a_file_is_imported_for_everyone(as_admin):
    url = reverse("admin:places_place_import")
    assert url in as_admin.get(reverse(PLACES)).text
    assert (
        "line 2" in as_admin.post(url, {"file": SimpleUploadedFile("a.csv", b"name,lat\nA,1")}).text
    )
    page = as_admin.post(url, {"file": SimpleUploadedFile("a.csv", b"name\nLadle")}, follow=True)
    assert "1 added, 0 updated, 0 skipped" in page.text
    assert Place.objects.get().is_public


def test_staff_who_may_only_view_cannot_import(rf, bob):
    bob.is_staff = True
    bob.user_permissions.add(Permission.objects.get(codename="view_place"))
    request = rf.get(reverse("admin:places_place_import"))
    request.user = bob
    with pytest.raises(PermissionDenied):
        resolve(request.path).func(request)
