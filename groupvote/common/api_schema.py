from typing import Any

from drf_spectacular.openapi import AutoSchema

ERRORS = {
    "400": "Bad input. Each key is a field, with what is wrong with it.",
    "401": "The token is missing or unknown.",
    "403": "This token may not do that.",
    "404": "There is no such thing, or it is not yours.",
    "409": "The event is not in a state that allows this.",
    "413": "The body is too large.",
    "415": "The body is not JSON.",
    "429": "A rate limit or quota was reached.",
}


class Schema(AutoSchema):
    """Adds the error replies, which are the same for every call."""

    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        operation = super().get_operation(*args, **kwargs)
        if operation:
            content = {"application/json": {"schema": {"type": "object"}}}
            for status, description in ERRORS.items():
                operation["responses"].setdefault(
                    status, {"description": description, "content": content}
                )
        return operation
