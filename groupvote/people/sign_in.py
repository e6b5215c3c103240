"""allauth, cut down to one way in: a code sent by mail, which also signs new people up."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.forms import RequestLoginCodeForm
from django.contrib import messages
from django.http import HttpRequest
from django.utils.translation import get_language

from groupvote.people.accounts import confirm_account, may_organise
from groupvote.people.codes import mail_code
from groupvote.people.forms import EmailForm
from groupvote.people.models import Person


class RequestCodeForm(RequestLoginCodeForm):  # type: ignore[misc]
    _user: Person | None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["email"] = EmailForm().fields["email"]
        self.fields["email"].widget.attrs["autofocus"] = True

    def clean_email(self) -> str:
        self.cleaned_data["email"] = self.cleaned_data["email"].lower()
        email: str = super().clean_email()
        if self._user is None and may_organise(email):
            person = Person.objects.for_address(email)
            self._user = person if person.is_active else None
        return email


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        mail_code(email, context["code"])  # The only mail that allauth sends here.

    def add_message(self, request: HttpRequest, level: int, *args: Any, **kwargs: Any) -> None:
        if level != messages.SUCCESS:  # The next page says that much.
            super().add_message(request, level, *args, **kwargs)

    def login(self, request: HttpRequest, user: Person) -> None:
        # Guests can always sign in, to see or delete their data. Organising is what is limited.
        if may_organise(user.email or ""):
            confirm_account(user)
        user.locale = get_language()
        user.save(update_fields=["locale"])
        super().login(request, user)
