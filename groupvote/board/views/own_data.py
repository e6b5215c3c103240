"""Downloading or deleting everything about oneself, each after a fresh code by mail."""

import time
from collections.abc import Callable
from functools import wraps

from allauth.account.authentication import get_authentication_records
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from groupvote.board.personal_data import collect_personal_data, delete_person
from groupvote.board.views.downloads import json_file
from groupvote.people.views import SignedInRequest

CODE_IS_FRESH_SECONDS = 15 * 60

View = Callable[[SignedInRequest], HttpResponse]


def after_a_fresh_code(view: View) -> View:
    """A session lasts for months, and may be open on a shared computer."""

    @wraps(view)
    def checked(request: SignedInRequest) -> HttpResponse:
        records = get_authentication_records(request, request.user)
        codes = [each["at"] for each in records if each["method"] == "code"]
        if time.time() - max(codes, default=0) < CODE_IS_FRESH_SECONDS:
            return view(request)
        if request.method != "POST":
            return render(request, "board/fresh_code.html")
        logout(request)
        return redirect(f"{reverse('account_login')}?{urlencode({'next': request.path})}")

    return never_cache(login_required(checked))


@after_a_fresh_code
def download_my_data(request: SignedInRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "board/download_my_data.html")
    return json_file(collect_personal_data(request.user), "my groupvote data")


@after_a_fresh_code
def delete_my_data(request: SignedInRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "board/delete_my_data.html")
    delete_person(request.user)
    logout(request)
    messages.success(request, _("Everything about you has been deleted."))
    return redirect("home")
