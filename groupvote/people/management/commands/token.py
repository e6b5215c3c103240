from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from groupvote.people.accounts import confirm_account, issue_api_token
from groupvote.people.management.arguments import email_address
from groupvote.people.models import Person


class Command(BaseCommand):
    help = "Print a new API token for an organiser, and create their account if needed."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email", type=email_address)

    def handle(self, *, email: str, **_: Any) -> str:
        person = Person.objects.for_address(email)
        confirm_account(person)
        return issue_api_token(person)
