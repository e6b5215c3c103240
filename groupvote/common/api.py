"""What every API call shares: one error format, and tidy text."""

from typing import Any

from django.core.exceptions import ValidationError as DjangoValidationError
from rest_framework import serializers
from rest_framework.response import Response
from rest_framework.views import exception_handler

from groupvote.common.text import tidy_line, tidy_text


def explain_refusal(error: Exception, context: dict[str, Any]) -> Response | None:
    """A rule's refusal takes the same shape as a serializer's: {"field": ["why"]}."""
    if isinstance(error, DjangoValidationError):
        return Response(serializers.as_serializer_error(error), getattr(error, "status", 400))
    return exception_handler(error, context)


class LineField(serializers.CharField):
    tidy = staticmethod(tidy_line)

    def to_internal_value(self, data: Any) -> str:
        text = self.tidy(super().to_internal_value(data))
        if not text and not self.allow_blank:
            self.fail("blank")
        return text


class TextField(LineField):
    tidy = staticmethod(tidy_text)


def validated(serializer: type[serializers.Serializer[Any]], data: Any, **kwargs: Any) -> Any:
    checked = serializer(data=data, **kwargs)
    checked.is_valid(raise_exception=True)
    return checked.validated_data
