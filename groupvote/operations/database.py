"""Getting the database ready, however many processes start at once."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from groupvote.environment import SettingError

ADVISORY_LOCK = int.from_bytes(b"grpvote")


def connect() -> None:
    try:
        connection.ensure_connection()
    except DatabaseError as error:
        cause = str(error).strip().partition("\n")[0]
        raise SettingError(
            f"The database cannot be used: {cause}\n"
            "Check that it is running and exists, and that DATABASE_URL is right."
        ) from error


@contextmanager
def setting_up_alone() -> Iterator[None]:
    connect()
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [ADVISORY_LOCK])


def prepare_database() -> None:
    with setting_up_alone():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)
