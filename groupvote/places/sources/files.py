"""Choose the reader for a file."""

from collections.abc import Iterator
from pathlib import Path

from django.utils.translation import gettext as _

from groupvote.places.sources import Record, UnreadableFileError
from groupvote.places.sources.geojson import read_features
from groupvote.places.sources.json_stream import first_key
from groupvote.places.sources.overpass import read_elements
from groupvote.places.sources.pbf import read_extract
from groupvote.places.sources.table import read_rows


def read_file(path: Path) -> Iterator[Record]:
    """Raises UnreadableFileError, even part-way."""
    reader = READERS.get(path.suffix.lower())
    if reader is None:
        message = _("the file’s name must end in one of %(endings)s")
        raise UnreadableFileError(message % {"endings": ", ".join(READERS)})
    return reader(path)


def _read_json(path: Path) -> Iterator[Record]:
    readers = {"features": read_features, "elements": read_elements}
    with path.open("rb") as file:
        key = first_key(file, set(readers))
        if key is None:
            raise UnreadableFileError(
                _("the file is neither a GeoJSON FeatureCollection nor an Overpass reply")
            )
        yield from readers[key](file)


READERS = {
    ".csv": read_rows,
    ".tsv": read_rows,
    ".txt": read_rows,
    ".xlsx": read_rows,
    ".geojson": _read_json,
    ".json": _read_json,
    ".pbf": read_extract,
}
