"""A code by mail for a program that has no session, and so cannot sign in afresh."""

import secrets

from allauth.account.adapter import get_adapter
from django.core.cache import cache
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from groupvote.common.errors import RefusalError
from groupvote.common.limits import RateLimit
from groupvote.outbox.mail import queue_mail
from groupvote.outbox.models import Mail
from groupvote.people.models import Person

CODE_LIFE_SECONDS = 600
CODES = RateLimit("account-codes", count=5, seconds=3600)
GUESSES = RateLimit("account-code-guesses", count=10, seconds=CODE_LIFE_SECONDS)


def mail_code(email: str, code: str) -> None:
    arguments = {"code": code, "locale": get_language()}
    queue_mail([Mail(name="sign_in_code", to=email, arguments=arguments, urgent=True)])


def send_code(person: Person) -> None:
    CODES.spend(person.pk, field="code")
    code = get_adapter().generate_login_code()
    cache.set(f"account-code:{person.pk}", code, CODE_LIFE_SECONDS)
    mail_code(person.email or "", code)


def require_code(person: Person, code: str) -> None:
    GUESSES.spend(person.pk, field="code")
    expected = cache.get(f"account-code:{person.pk}")
    if not expected or not secrets.compare_digest(expected.encode(), code.upper().encode()):
        raise RefusalError("code", _("That code is wrong, or has expired."))
