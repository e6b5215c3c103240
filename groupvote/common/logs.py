import logging
import re

# Every secret in an address is one long run of URL-safe characters that ends a path segment.
TOKEN = re.compile(r"(?<=/)[\w:-]{22,}(?=[/\s'\"]|$)")


class TokenFreeFormatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        return TOKEN.sub("[token]", super().format(record))
