import logging
import re
import time
from typing import Any

from django.db import OperationalError
from django.http import HttpRequest, HttpResponse

from groupvote.common.limits import network_address
from groupvote.common.middleware import Handler

access_log = logging.getLogger("groupvote.access")

# Every secret in an address is a long run of URL-safe characters after a slash. Anything may
# follow it, since mail programs take punctuation for part of a link.
TOKEN = re.compile(r"(?:(?<=/)|(?<=%2F))[\w:-]{22,}+(?!\.py\b)")


class TokenFreeFormatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        return TOKEN.sub("[token]", super().format(record))

    def formatException(self, ei: Any) -> str:  # noqa: N802
        # An outage fails every request, and their tracebacks would bury its one cause.
        if _is_lost_connection(ei[1]):
            return f"The database does not answer: {' '.join(str(ei[1]).split())}"
        return super().formatException(ei)


def _is_lost_connection(error: BaseException | None) -> bool:
    """PostgreSQL gave no code, or one for a broken connection or a shutdown."""
    if not isinstance(error, OperationalError) or not hasattr(error.__cause__, "sqlstate"):
        return False
    return (error.__cause__.sqlstate or "08").startswith(("08", "57P"))  # type: ignore[union-attr]


def log_requests(get_response: Handler) -> Handler:
    """The query is left out, since it holds what people type."""

    def middleware(request: HttpRequest) -> HttpResponse:
        started = time.perf_counter()
        response = get_response(request)
        if not request.path.endswith("/healthz"):
            access_log.info(
                "%s %s %r %d %.0f ms",
                network_address(request),
                request.method,
                request.path,
                response.status_code,
                (time.perf_counter() - started) * 1000,
            )
        return response

    return middleware
