from django.conf import settings
from django.urls import reverse


def public_link(view_name: str, *args: object) -> str:
    """The full address of a view, for use outside a page."""
    return f"{settings.PUBLIC_ORIGIN}{reverse(view_name, args=args)}"


def links_are_local() -> bool:
    """Whether links open only on the computer that runs the server."""
    host: str = settings.PUBLIC_HOST
    return host in {"localhost", "::1"} or host.startswith("127.")
