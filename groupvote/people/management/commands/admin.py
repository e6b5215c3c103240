from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from groupvote.people.accounts import issue_admin_link, make_admin
from groupvote.people.management.arguments import email_address


class Command(BaseCommand):
    help = "Make someone an admin, and print a link that signs them in once, within 30 minutes."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email", type=email_address)

    def handle(self, *, email: str, **_: Any) -> str:
        return issue_admin_link(make_admin(email))
