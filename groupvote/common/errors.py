"""Why a rule said no. Forms show it beside the field; the API answers with its status."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError


class RefusalError(ValidationError):
    status = 400

    def __init__(self, field: str, message: str) -> None:
        super().__init__({field: message})
        self.field = field
        self.reason = message


class ConflictError(RefusalError):
    """The request was well formed, but things have moved on."""

    status = 409


class TooManyError(RefusalError):
    status = 429


@contextmanager
def refused_as(field: str) -> Iterator[None]:
    """Name the field for a validation error that has none."""
    try:
        yield
    except ValidationError as error:
        raise RefusalError(field, error.messages[0]) from error
