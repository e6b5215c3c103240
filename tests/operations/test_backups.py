import gzip
import json

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from groupvote.chat.conversation import post_message
from groupvote.people.models import Person
from recommender.models import Fit
from tests.factories import Dinner


def every_row():
    models = apps.get_models(include_auto_created=True)
    return {model: list(model._base_manager.order_by("pk").values()) for model in models}


def rewrite(backup, change):
    lines = [json.loads(line) for line in gzip.decompress(backup.read_bytes()).splitlines()]
    change(lines)
    backup.write_bytes(gzip.compress("\n".join(map(json.dumps, lines)).encode()))


def empty_it():
    call_command("flush", interactive=False)


@pytest.fixture
def backup(transactional_db, tmp_path, monkeypatch):
    dinner = Dinner()
    dinner.vote(dinner.pizza, ann="like", bo="okay")
    post_message(dinner.ann, '🍜 مطعم "two"\nlines\u2028')
    Fit.objects.create(learned_until=timezone.now(), terms=bytes(range(256)), parameters={"a": [1]})
    call_command("backup", tmp_path)
    monkeypatch.setenv("GROUPVOTE_DATA_DIR", str(tmp_path / "new"))
    return next(tmp_path.glob("groupvote-*.backup"))


def test_a_restore_brings_back_every_row_and_the_key(backup, settings):
    assert backup.stat().st_mode & 0o777 == 0o600
    before = every_row()
    empty_it()
    call_command("restore", backup)
    assert every_row() == before
    assert (backup.parent / "new/secret_key").read_text() == settings.SECRET_KEY
    assert Person.objects.create().pk > max(row["id"] for row in before[Person])


def test_a_backup_of_an_earlier_release_is_migrated(backup):
    call_command("migrate", "account", "0002", verbosity=0)
    call_command("migrate", "sessions", "zero", verbosity=0)
    call_command("backup", earlier := backup.with_name("earlier"))
    call_command("migrate", verbosity=0)
    empty_it()
    call_command("restore", earlier)
    assert Person.objects.count() == 3
    assert "django_session" in connection.introspection.table_names()


def test_a_backup_that_is_cut_short_restores_nothing(backup):
    empty_it()
    backup.write_bytes(backup.read_bytes()[:-4])
    with pytest.raises(CommandError, match="not a whole Groupvote backup"):
        call_command("restore", backup)
    assert not Person.objects.exists()
    assert not (backup.parent / "new/secret_key").exists()


def test_an_installation_with_people_in_it_is_left_alone(backup):
    before = every_row()
    with pytest.raises(CommandError, match="not empty"):
        call_command("restore", backup)
    assert every_row() == before


def test_another_programs_database_is_left_alone(backup):
    empty_it()
    with connection.cursor() as cursor:
        cursor.execute("CREATE TABLE payroll (id integer)")
        try:
            with pytest.raises(CommandError, match="not empty"):
                call_command("restore", backup)
        finally:
            cursor.execute("DROP TABLE payroll")


def test_a_backup_that_does_not_suit_is_refused_with_the_reason(backup, monkeypatch):
    def refusal():
        with pytest.raises(CommandError) as refused:
            call_command("restore", backup)
        return str(refused.value)

    monkeypatch.setenv("SECRET_KEY", "another")
    assert "every personal link would stop working" in refusal()
    rewrite(backup, lambda lines: lines[0]["migrations"].append(["voting", "0099_later"]))
    assert "voting.0099_later, which this release lacks" in refusal()
    rewrite(backup, lambda lines: lines[0].update(groupvote_backup=2, release="9.0"))
    assert "Groupvote 9.0 made this backup" in refusal()
    rewrite(backup, list.clear)
    assert refusal() == "This is not a Groupvote backup."
    backup.write_text("name,address")
    assert "not a whole Groupvote backup" in refusal()
    backup.unlink()
    assert "No such file" in refusal()


def test_a_backup_overwrites_nothing_and_leaves_no_part_behind(backup, monkeypatch):
    with pytest.raises(CommandError, match="exists already"):
        call_command("backup", backup)

    def fill_the_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", fill_the_disk)
    with pytest.raises(CommandError, match="No space left"):
        call_command("backup", backup.with_name("second"))
    assert list(backup.parent.iterdir()) == [backup]
