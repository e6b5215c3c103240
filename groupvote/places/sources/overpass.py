"""OpenStreetMap through the Overpass API, live or from a saved reply."""

from collections.abc import Iterator
from io import BufferedIOBase, BytesIO
from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _

from groupvote.places.geo import Point, boxes_around, centre_of
from groupvote.places.models import Kind
from groupvote.places.sources import (
    Record,
    ServiceDown,
    UnreadableFileError,
    call,
    checked_point,
    garbled,
)
from groupvote.places.sources.json_stream import first_key, read_items, top_level_text
from groupvote.places.sources.tags import place_from_tags

SERVICE = "OpenStreetMap"
QUERY_TIMEOUT_S = 40
# A request may wait 15 seconds in the server's queue before its own time starts.
TIMEOUT_S = QUERY_TIMEOUT_S + 20


def fetch_area(point: Point, radius_m: int) -> Iterator[Record]:
    """Every named eatery in the box around a circle. Raises ServiceDown, even part-way."""
    eateries = f'nwr["amenity"~"^({"|".join(Kind.values)})$"]["name"]'
    searches = "".join(
        f"{eateries}({','.join(f'{edge:.6f}' for edge in box)});"
        for box in boxes_around(point, radius_m)
    )
    query = f"[out:json][timeout:{QUERY_TIMEOUT_S}];({searches});out center;"
    reply = call(SERVICE, "POST", settings.OVERPASS_URL, timeout=TIMEOUT_S, data={"data": query})
    body = BytesIO(reply.content)
    try:
        if not first_key(body, {"elements"}):
            raise garbled(SERVICE)
        yield from read_elements(body)
    except UnreadableFileError as error:
        raise ServiceDown(f"{garbled(SERVICE)} ({error})") from error


def read_elements(file: BufferedIOBase) -> Iterator[Record]:
    yield from read_items(file, "elements", _read_element)
    # A query that ran out of time or memory still gives a 200, with some elements or none.
    if "error" in (remark := top_level_text(file, "remark")):
        raise UnreadableFileError(_("the reply is incomplete: %(remark)s") % {"remark": remark})


def _read_element(element: dict[str, Any]) -> Record:
    osm_id = f"{element['type']:.8}/{int(element['id'])}"
    return place_from_tags(element.get("tags") or {}, _position(element), osm_id)


def _position(element: dict[str, Any]) -> Point | None:
    position = element.get("center", element)
    if "lat" in position:
        return checked_point(position["lat"], position["lon"])
    if box := element.get("bounds"):
        return centre_of([checked_point(box[f"{e}lat"], box[f"{e}lon"]) for e in ("min", "max")])
    return None
