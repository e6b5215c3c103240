import hashlib

from django.conf import settings
from django.templatetags.static import static


def test_a_static_address_changes_with_the_content():
    digest = hashlib.sha256((settings.ASSETS_DIR / "static/favicon.svg").read_bytes()).hexdigest()
    assert static("favicon.svg") == f"/static/favicon.svg?v={digest[:8]}"


def test_a_folder_has_no_fingerprint():
    assert static("vendor") == "/static/vendor"
