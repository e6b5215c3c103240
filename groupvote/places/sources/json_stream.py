"""Walk a JSON file of any size, one item at a time."""

import codecs
from collections.abc import Callable, Iterator
from io import BufferedIOBase
from typing import Any

import ijson
from django.utils.translation import gettext as _

from groupvote.places.sources import MALFORMED, Record, UnreadableFileError


def read_items(file: BufferedIOBase, key: str, read: Callable[[Any], Record]) -> Iterator[Record]:
    """Apply `read` to each item of the top-level list called `key`."""
    number = 1
    try:
        for item in ijson.items(_rewound(file), f"{key}.item", use_float=True):
            yield read(item)
            number += 1
    except (ijson.JSONError, *MALFORMED) as error:
        cause = str(error) if isinstance(error, UnreadableFileError) else _("it is not well formed")
        message = _("item %(number)d of “%(key)s”: %(cause)s")
        raise UnreadableFileError(
            message % {"number": number, "key": key, "cause": cause}
        ) from error


def first_key(file: BufferedIOBase, keys: set[str]) -> str | None:
    """The first of these top-level keys that holds a list."""
    try:
        for path, event, _value in ijson.parse(_rewound(file)):
            if event == "start_array" and path in keys:
                return str(path)
    except (ijson.JSONError, UnicodeDecodeError) as error:
        raise UnreadableFileError(_("the file is not JSON in UTF-8")) from error
    return None


def top_level_text(file: BufferedIOBase, key: str) -> str:
    return str(next(ijson.items(_rewound(file), key), ""))


def _rewound(file: BufferedIOBase) -> BufferedIOBase:
    file.seek(0)
    if file.read(len(codecs.BOM_UTF8)) != codecs.BOM_UTF8:
        file.seek(0)
    return file
