"""A backup is gzipped JSON lines: a header, then each table's columns followed by its rows.

The header names the migrations that the rows belong to. A restore builds exactly that schema,
loads the rows and migrates on, so a backup suits either database and any later release.
"""

import gzip
import json
import os
import zlib
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from importlib.metadata import version
from itertools import groupby
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, Any

from django.conf import settings
from django.core.management import CommandError, call_command
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model
from django.utils import timezone
from django.utils.duration import duration_iso_string

from groupvote.environment import keep_secret_key, setting
from groupvote.operations.database import connect, setting_up_alone
from groupvote.people.models import Person
from groupvote.places.batches import batches

FORMAT = 1

Migration = tuple[str, str]
Tables = dict[str, type[Model]]


def back_up(path: Path) -> int:
    """Returns the number of rows. The file appears only once it is whole."""
    connect()
    if path.exists():
        raise CommandError(f"{path} exists already. Name a new file, or a folder.")
    # A temporary file is made readable by its owner only.
    with _snapshot(), NamedTemporaryFile(dir=path.parent, suffix=".part", delete=False) as file:
        try:
            with gzip.open(file, "wt", compresslevel=3, encoding="utf-8") as lines:
                rows = _write(lines)
            file.flush()
            os.fsync(file.fileno())
        except BaseException:
            Path(file.name).unlink()
            raise
    Path(file.name).rename(path)
    return rows


def restore(file: IO[bytes]) -> int:
    """Returns the number of rows. If it fails, the installation is still empty."""
    lines = _read(file)
    header = next(lines, None)
    migrations = _check_header(header)
    assert header is not None
    with setting_up_alone():
        _drop_unused_tables()
        executor = MigrationExecutor(connection)
        executor.migrate(_last_of_each_app(executor.loader, migrations))
        try:
            with transaction.atomic():
                rows = _load(lines, _tables_at(executor.loader, migrations))
                connection.check_constraints()
                keep_secret_key(header["secret_key"])
        except DatabaseError as error:
            raise CommandError(f"The database refused the backup's rows: {error}") from error
        call_command("migrate", verbosity=0, skip_checks=True)
    return rows


@contextmanager
def _snapshot() -> Iterator[None]:
    """Reads see one moment, and hold up no writer."""
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")  # `atomic` would take the write lock.
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _write(lines: IO[str]) -> int:
    def write(line: object) -> None:
        lines.write(f"{encoder.encode(line)}\n")

    encoder = json.JSONEncoder(default=_as_text, separators=(",", ":"))
    loader = MigrationLoader(connection)
    migrations = sorted(loader.applied_migrations)
    if not migrations:
        raise CommandError(
            "There is no installation here to back up. Check GROUPVOTE_DATA_DIR and DATABASE_URL."
        )
    _require_known(migrations, "This database")
    write(
        {
            "groupvote_backup": FORMAT,
            "release": version("groupvote"),
            "made_at": timezone.now(),
            "secret_key": settings.SECRET_KEY,
            "migrations": migrations,
        }
    )
    rows = 0
    for table, model in _tables_at(loader, migrations).items():
        columns = [field.attname for field in model._meta.concrete_fields]
        write({"table": table, "columns": columns})
        for row in model._base_manager.order_by().values_list(*columns).iterator():
            write(row)
            rows += 1
    return rows


def _as_text(value: object) -> str:
    """As each field's `to_python` reads it. Microseconds stay, since links are keyed on them."""
    if isinstance(value, bytes | memoryview):
        return b64encode(value).decode()
    return duration_iso_string(value) if isinstance(value, timedelta) else str(value)


def _read(file: IO[bytes]) -> Iterator[Any]:
    try:
        with gzip.open(file, "rt", encoding="utf-8") as lines:
            yield from map(json.loads, lines)
    except (gzip.BadGzipFile, EOFError, ValueError, zlib.error) as error:
        raise CommandError(f"This is not a whole Groupvote backup: {error}") from error


def _check_header(header: Any) -> list[Migration]:
    if not isinstance(header, dict) or "groupvote_backup" not in header:
        raise CommandError("This is not a Groupvote backup.")
    if header["groupvote_backup"] > FORMAT:
        raise CommandError(f"Groupvote {header['release']} made this backup. Upgrade to it first.")
    migrations = [(app, name) for app, name in header["migrations"]]
    _require_known(migrations, f"This backup, from Groupvote {header['release']},")
    if setting("SECRET_KEY", header["secret_key"]) != header["secret_key"]:
        raise CommandError(
            "SECRET_KEY is not the backup's key, so every personal link would stop working. "
            "Unset it, and the backup's key is kept in the data folder."
        )
    return migrations


def _require_known(migrations: list[Migration], holder: str) -> None:
    if unknown := set(migrations) - MigrationLoader(None).graph.nodes.keys():
        raise CommandError(
            f"{holder} has the migration {'.'.join(min(unknown))}, which this release lacks. "
            "Upgrade Groupvote first."
        )


def _last_of_each_app(loader: MigrationLoader, migrations: list[Migration]) -> list[Migration]:
    """As a target, an earlier one would mean going back to it."""
    followed = {
        parent.key
        for app, name in migrations
        for parent in loader.graph.node_map[app, name].parents
        if parent.key[0] == app
    }
    return [migration for migration in migrations if migration not in followed]


def _tables_at(loader: MigrationLoader, migrations: list[Migration]) -> Tables:
    models = loader.project_state(migrations).apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in models if not model._meta.proxy}


def _drop_unused_tables() -> None:
    """An installation that has been started, but has never had a person in it, counts as empty."""
    tables = connection.introspection.table_names()
    ours = {
        *connection.introspection.django_table_names(),
        MigrationRecorder.Migration._meta.db_table,
    }
    if set(tables) - ours or (Person._meta.db_table in tables and Person.objects.exists()):
        raise CommandError(
            "This installation is not empty, so nothing was restored. "
            "Point GROUPVOTE_DATA_DIR at a new folder, or DATABASE_URL at a new database."
        )
    with connection.schema_editor() as editor:
        for table in tables:
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})


def _load(lines: Iterator[Any], tables: Tables) -> int:
    """Plain inserts, since saving a model would stamp it with today's date."""
    database = connections[DEFAULT_DB_ALIAS]  # The proxy costs more than the rest of a value.
    quote, rows = database.ops.quote_name, 0
    with database.cursor() as cursor:
        for statement in database.ops.sql_flush(no_style(), list(tables)):
            cursor.execute(statement)  # Migrations may have added rows that the backup also has.
        for heading, batch in _batches(lines):
            by_name = {f.attname: f for f in tables[heading["table"]]._meta.concrete_fields}
            fields = [by_name[column] for column in heading["columns"]]
            cursor.executemany(
                f"INSERT INTO {quote(heading['table'])}"
                f" ({', '.join(quote(str(field.column)) for field in fields)})"
                f" VALUES ({', '.join(['%s'] * len(fields))})",
                [
                    [
                        field.get_db_prep_save(field.to_python(value), database)
                        for field, value in zip(fields, row, strict=True)
                    ]
                    for row in batch
                ],
            )
            rows += len(batch)
        for statement in database.ops.sequence_reset_sql(no_style(), list(tables.values())):
            cursor.execute(statement)
    return rows


def _batches(lines: Iterator[Any]) -> Iterator[tuple[dict[str, Any], list[list[Any]]]]:
    """Rows, each batch with its table's heading."""
    heading: dict[str, Any] = {}
    for kind, run in groupby(lines, type):
        if kind is dict:
            *_empty_tables, heading = run
        else:
            yield from ((heading, batch) for batch in batches(run))
