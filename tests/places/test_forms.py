import pytest
from bs4 import BeautifulSoup
from django.template.loader import render_to_string
from django.utils import translation

from groupvote.places.forms import WhereForm
from tests.places.samples import HERE, place

pytestmark = pytest.mark.django_db
NEW_YORK = {"location": "SoHo", "latitude": 40.72, "longitude": -74.0}


def where(**posted):
    form = WhereForm(posted)
    assert form.is_valid(), form.errors
    return form.point, form.cleaned_data["timezone"]


def test_a_typed_town_is_found_in_the_catalogue_with_no_call_out(photon):
    place("Ladle", town="Edinburgh")
    assert where(location="edinburgh", timezone="Asia/Tokyo") == (HERE, "Europe/London")
    assert photon.requests == []


def test_a_chosen_point_decides_the_time_zone():
    assert where(**NEW_YORK, timezone="Asia/Tokyo") == ((40.72, -74), "America/New_York")
    assert where(latitude=0, longitude=0)[0] == (0, 0)


def test_unknown_text_is_kept_with_no_point_and_the_browsers_zone():
    form = WhereForm({"location": "Bo’s flat", "latitude": 5, "timezone": "Asia/Tokyo"})
    assert form.is_valid()
    assert form.cleaned_data == {
        "location": "Bo’s flat",
        "latitude": None,
        "longitude": None,
        "timezone": "Asia/Tokyo",
        "radius_m": 2000,
    }


@pytest.mark.parametrize("zone", ["", "Mars/Olympus", "Europe", "../etc", "x" * 300])
def test_an_unusable_zone_becomes_utc(zone):
    assert where(timezone=zone) == (None, "UTC")


def test_without_scripts_new_text_drops_the_old_coordinates_and_old_text_keeps_them():
    with translation.override("de"):
        form = WhereForm(initial=NEW_YORK | {"radius_m": 1500})
        page = BeautifulSoup(
            render_to_string("places/where_field.html", {"form": form}), "html.parser"
        )
    posted = {field["name"]: field.get("value", "") for field in page("input")}
    assert where(**posted)[0] == (40.72, -74)
    assert where(**posted | {"location": "Harlem"})[0] is None
    assert page.select_one("option[selected]")["value"] == "1500"


@pytest.mark.parametrize(
    ("field", "value"),
    [("latitude", 91), ("longitude", "nan"), ("radius_m", 10**6), ("location", "x" * 201)],
)
def test_a_bad_value_is_refused_by_name(field, value):
    assert list(WhereForm(NEW_YORK | {field: value}).errors) == [field]
