"""One's own account. Downloading or deleting it takes a code by mail, on top of the token."""

from django.http import HttpResponse, JsonResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from groupvote.board.api import inputs
from groupvote.board.personal_data import collect_personal_data, delete_person
from groupvote.common.api import validated
from groupvote.invitations.api_auth import account_of
from groupvote.people import codes
from groupvote.people.models import Person


def _confirmed(request: Request) -> Person:
    person = account_of(request)
    codes.require_code(person, validated(inputs.Code, request.data)["code"])
    return person


@extend_schema(request=inputs.AccountChange, responses={204: None})
@api_view(["PATCH"])
def change(request: Request) -> Response:
    """Set your name, or stop mail about every event."""
    person = Person.objects.filter(pk=account_of(request).pk)
    person.update(**validated(inputs.AccountChange, request.data))
    return Response(status=204)


@extend_schema(request=None, responses={204: None})
@api_view(["POST"])
def send_code(request: Request) -> Response:
    """Mail yourself the code for `download/` and `delete/`."""
    codes.send_code(account_of(request))
    return Response(status=204)


@extend_schema(request=inputs.Code, responses=OpenApiTypes.OBJECT)
@api_view(["POST"])
def download(request: Request) -> HttpResponse:
    return JsonResponse(collect_personal_data(_confirmed(request)))


@extend_schema(request=inputs.Code, responses={204: None})
@api_view(["POST"])
def delete(request: Request) -> Response:
    delete_person(_confirmed(request))
    return Response(status=204)
