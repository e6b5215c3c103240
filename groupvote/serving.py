"""`groupvote serve`. It is no management command, since the address goes into the settings."""

import argparse
import socket
import sys

import django
import uvicorn
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock, Timeout

from groupvote.environment import data_dir, remember_address, setting

EVERY_INTERFACE = ("0.0.0.0", "::")


def serve(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser("groupvote serve", description="Set up, then serve.")
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 serves the local network")
    parser.add_argument("--port", default=8000, type=int)
    options = parser.parse_args(arguments)

    only_server = FileLock(data_dir() / "server.lock")
    try:
        if not setting("REDIS_URL"):
            only_server.acquire(timeout=0)
        family = socket.AF_INET6 if ":" in options.host else socket.AF_INET
        listener = socket.create_server((options.host, options.port), family=family, backlog=2048)
    except Timeout:
        sys.exit(f"Groupvote is already serving from {data_dir()}. Stop that one first.")
    except (OSError, OverflowError) as error:
        sys.exit(f"Cannot listen on {options.host}:{options.port}: {error}. Try another --port.")

    host = local_network_address() if options.host in EVERY_INTERFACE else options.host
    remember_address(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
    django.setup()
    prepare_database()
    from groupvote.places.catalogue import seed_catalogue

    seed_catalogue()
    print(_welcome(), flush=True)
    connection.close()

    config = uvicorn.Config(
        "groupvote.asgi:application",
        log_config=None,
        access_log=False,  # Paths hold personal links.
        server_header=False,
        ws_per_message_deflate=False,  # It would double the memory that a socket takes.
        ws_max_size=1024,
        timeout_graceful_shutdown=3,
    )
    uvicorn.Server(config).run([listener])


def prepare_database() -> None:
    with FileLock(data_dir() / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)


def local_network_address() -> str:
    """This computer's address on the route out. Connecting a UDP socket sends nothing."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            probe.connect(("192.0.2.1", 9))
        except OSError:
            return "127.0.0.1"
        return str(probe.getsockname()[0])


def _welcome() -> str:
    from groupvote.common.links import links_are_local
    from groupvote.people.accounts import issue_admin_link
    from groupvote.people.models import Person

    lines = [f"Groupvote is at {settings.PUBLIC_URL}", f"Its data is in {settings.DATA_DIR}"]
    if links_are_local():
        lines.append("Links open only on this computer. Use --host 0.0.0.0, or set GROUPVOTE_URL.")
    if settings.MAIL_IS_LOCAL:
        lines.append("Mail stays in the local mailbox until EMAIL_URL is set.")
    # With no mail server there is no other way in. A served installation's output is a log.
    is_locked_out = settings.MAIL_IS_LOCAL or not Person.objects.filter(is_superuser=True).exists()
    if settings.EMBEDDED and is_locked_out:
        lines += ["", "Open this link to become the admin. It works once, for 30 minutes:"]
        lines.append(f"  {issue_admin_link()}")
    return "\n".join(["", *lines, ""])
