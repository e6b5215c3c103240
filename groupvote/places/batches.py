from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

# Few enough for the parameters of one SQL statement.
BATCH = 1000

T = TypeVar("T")


def batches(items: Iterable[T]) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, BATCH)):
        yield batch
