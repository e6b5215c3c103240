"""The `groupvote` command: `serve`, or any management command."""

import os
import sys


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "groupvote.settings")
    from django.core.management import execute_from_command_line

    execute_from_command_line(sys.argv)
