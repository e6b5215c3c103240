"""What a participant says of themselves, for this event only."""

from dataclasses import asdict

from django.contrib import messages
from django.db import transaction
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from groupvote.board import merging
from groupvote.board.forms.people import PreferencesForm
from groupvote.common.forms import posted, refusals_shown_on
from groupvote.events.guests import needs_shared_with_circle, rename, share_tastes
from groupvote.invitations.forms import JoinForm
from groupvote.invitations.links import confirmer_for, personal_link
from groupvote.invitations.seats import Seat, seated, unknown_link
from groupvote.invitations.sharing import offer_address
from groupvote.invitations.unsubscribing import choose_mail
from groupvote.people.forms import EmailForm


@seated
def preferences(request: HttpRequest, seat: Seat) -> HttpResponse:
    me = seat.participant
    # An account's tastes are offered only to whoever is signed in to it.
    tastes = me.person.tastes if not seat.by_link and not me.tastes_stated_at else me.tastes
    initial = asdict(tastes) | {
        "name": me.name,
        "needs": me.needs or tastes.needs,
        "with_circle": bool(needs_shared_with_circle(seat.event).get(me.person_id)),
        "wants_mail": not me.muted,
        "wants_digest": me.wants_digest,
    }
    form = PreferencesForm(posted(request), initial=initial)
    if not seat.event.circle_id:
        del form.fields["with_circle"]
    if form.is_valid():
        data = form.cleaned_data
        with transaction.atomic():
            if data["name"] != me.name:
                rename(me, data["name"])
            share_tastes(me, form.tastes(), with_circle=data.get("with_circle"))
            choose_mail(me, muted=not data["wants_mail"], wants_digest=data["wants_digest"])
        messages.success(request, _("Saved."))
        return redirect(seat.url)
    return render(request, "board/preferences.html", {"seat": seat, "form": form})


@seated
def keep_link(request: HttpRequest, seat: Seat) -> HttpResponse:
    """For someone who joined by share link: their way back, and an address if they like."""
    me = seat.participant
    form = EmailForm(posted(request))
    form.fields["email"].help_text = JoinForm.base_fields["email"].help_text
    if form.is_valid():
        with refusals_shown_on(form):
            offer_address(me, form.cleaned_data["email"])
            messages.success(request, _("We have sent you a mail. Open it to confirm the address."))
            return redirect(seat.url)
    context = {"seat": seat, "form": form, "link": personal_link(me) if seat.by_link else ""}
    return render(request, "board/keep_link.html", context)


@never_cache
def confirm_address(request: HttpRequest, token: str) -> HttpResponse:
    if not (guest := confirmer_for(token)):
        return unknown_link(request)
    form = Form(posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            link = personal_link(merging.confirm_address(guest))
            messages.success(request, _("Your address is confirmed."))
            return redirect(link)
    return render(request, "board/confirm_address.html", {"guest": guest, "form": form})
