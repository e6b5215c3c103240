import hashlib
from functools import cache
from pathlib import Path

from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage


class FingerprintedStaticFiles(StaticFilesStorage):
    """Puts a hash of the content in each address, so browsers can keep files for long."""

    def __init__(self) -> None:
        super().__init__()
        self._fingerprinted = cache(self._fingerprint)

    def url(self, name: str | None) -> str:
        return self._fingerprinted(name or "")

    def _fingerprint(self, name: str) -> str:
        found = finders.find(name)
        if not found or not Path(found).is_file():
            return super().url(name)
        return f"{super().url(name)}?v={hashlib.sha256(Path(found).read_bytes()).hexdigest()[:8]}"
