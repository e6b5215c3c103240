from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.utils.cache import patch_vary_headers

from groupvote.common.locales import locale_asked_for

Handler = Callable[[HttpRequest], HttpResponse]


def speak_readers_locale(get_response: Handler) -> Handler:
    """Unlike LocaleMiddleware this keeps the region, which decides clocks and distances."""

    def middleware(request: HttpRequest) -> HttpResponse:
        with translation.override(locale_asked_for(request.META.get("HTTP_ACCEPT_LANGUAGE", ""))):
            response = get_response(request)
        patch_vary_headers(response, ["Accept-Language"])
        return response

    return middleware
