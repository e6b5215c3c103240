"""OpenStreetMap extracts (`.osm.pbf`), through the optional osmium package."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.utils.translation import gettext as _

from groupvote.places.geo import Point, centre_of
from groupvote.places.models import Kind
from groupvote.places.sources import Record, UnreadableFileError
from groupvote.places.sources.tags import place_from_tags


def read_extract(path: Path) -> Iterator[Record]:
    try:
        import osmium
    except ImportError as error:
        message = _("reading .osm.pbf files needs an extra: pip install 'groupvote[pbf]'")
        raise UnreadableFileError(message) from error

    eateries = osmium.filter.TagFilter(*(("amenity", kind) for kind in Kind.values))
    try:
        with TemporaryDirectory() as folder:
            # Outlines need their corners' positions. Copying out the eateries and what they
            # refer to keeps a whole country's other points out of memory.
            small = Path(folder, "eateries.osm.pbf")
            with osmium.BackReferenceWriter(small, ref_src=path, remove_tags=True) as writer:
                for element in osmium.FileProcessor(path).with_filter(eateries):
                    writer.add(element)
            yield from _read_elements(osmium.FileProcessor(small).with_locations())
    except RuntimeError as error:
        message = _("the file is not an OpenStreetMap extract (%(cause)s)")
        raise UnreadableFileError(message % {"cause": error}) from error


def _read_elements(elements: Any) -> Iterator[Record]:
    middles: dict[int, Point] = {}
    for element in elements:
        if element.is_node():
            kind, points = "node", _points([element])
        elif element.is_way():
            kind, points = "way", _points(element.nodes)
        else:
            ways = (member.ref for member in element.members if member.type == "w")
            kind, points = "relation", [middles[way] for way in ways if way in middles]
        if kind == "way" and points:
            middles[element.id] = centre_of(points)
        if element.tags:
            point = centre_of(points) if points else None
            yield place_from_tags(dict(element.tags), point, f"{kind}/{element.id}")


def _points(nodes: Any) -> list[Point]:
    return list(dict.fromkeys(Point(n.lat, n.lon) for n in nodes if n.location.valid()))
