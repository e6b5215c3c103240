from django.http import HttpRequest, HttpResponse

from groupvote.common.middleware import Handler


def assume_https(get_response: Handler) -> Handler:
    """Only what the proxy calls plain HTTP is redirected, so a silent proxy causes no loop."""

    def middleware(request: HttpRequest) -> HttpResponse:
        request.META.setdefault("HTTP_X_FORWARDED_PROTO", "https")
        return get_response(request)

    return middleware
