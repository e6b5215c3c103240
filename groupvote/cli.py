"""The `groupvote` command: any management command, on a database that is ready for it."""

import os
import sys

# These work on a new data folder, before the server has ever run.
COMMANDS_THAT_PREPARE = {"admin", "evaluate", "import_places", "refit", "token"}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "groupvote.settings")
    command, arguments = sys.argv[1] if sys.argv[1:] else "help", sys.argv[2:]
    if command == "serve":
        from groupvote.serving import serve

        serve(arguments)
        return

    import django
    from django.core.management import execute_from_command_line

    if command in COMMANDS_THAT_PREPARE:
        from groupvote.serving import prepare_database

        django.setup()
        prepare_database()
    elif command in ("help", "--help", "-h") and not arguments:
        print("groupvote serve [--host H] [--port N] sets everything up and serves.")
    execute_from_command_line(sys.argv)
