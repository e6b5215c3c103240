import re
import socket
from types import SimpleNamespace

import psutil
import pytest
from django.test import Client

from groupvote import cli, serving
from groupvote.environment import SettingError, sole_use_of_data_dir
from groupvote.people.accounts import make_admin
from groupvote.people.models import Person


def start_up_link():
    return next(iter(re.findall(r"/sign-in/admin/\S+", serving.welcome())), None)


@pytest.fixture
def command(monkeypatch):
    monkeypatch.setattr("django.setup", lambda: None)  # Again, it would log to a test's capture.

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["groupvote", *arguments])
        cli.main()

    return run


def test_the_start_up_link_makes_one_admin_and_only_when_it_is_submitted(db):
    link, operator = start_up_link(), Client()
    assert operator.get(link).status_code == 200
    assert not Person.objects.exists()
    operator.post(link, {"email": "root@example.com"})
    assert operator.get("/mailbox/").status_code == 200
    assert Client().post(link, {"email": "eve@example.com"}).status_code == 404
    assert [person.email for person in Person.objects.all()] == ["root@example.com"]


def test_no_link_is_printed_once_the_admin_can_sign_in_by_mail(db, settings):
    make_admin("root@example.com")
    assert start_up_link()
    settings.MAIL_IS_LOCAL = False
    assert not start_up_link()


def test_a_served_process_prints_no_link_and_says_if_redis_is_down(db, redis_is_down):
    assert not start_up_link()
    assert "groupvote admin" in serving.welcome()
    assert "check REDIS_URL" in serving.welcome()


def test_the_welcome_says_when_links_open_only_here(db, settings):
    assert "only on this computer" not in serving.welcome()
    settings.PUBLIC_HOST = "127.0.0.1"
    assert "only on this computer" in serving.welcome()


@pytest.mark.parametrize(
    ("interfaces", "address"),
    [
        ({"docker0": "172.17.0.1", "tun0": "10.8.0.2", "wlan0": "192.168.1.7"}, "192.168.1.7"),
        ({"virbr0": "192.168.122.1", "eth0": "10.0.0.5", "down": "192.168.0.2"}, "10.0.0.5"),
        ({"lo": "127.0.0.1", "eth0": "169.254.3.3"}, "127.0.0.1"),
    ],
)
def test_every_interface_means_the_one_that_the_room_can_reach(monkeypatch, interfaces, address):
    addresses = {
        name: [SimpleNamespace(family=socket.AF_INET, address=ip)]
        for name, ip in interfaces.items()
    }
    links = {name: SimpleNamespace(isup=name != "down") for name in interfaces}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: links)
    assert serving.address_of("0.0.0.0", 8000) == f"http://{address}:8000"


def test_an_ipv6_address_is_bracketed():
    assert serving.address_of("::1", 8000) == "http://[::1]:8000"


def test_a_busy_port_stops_the_start(command):
    with serving.listen("127.0.0.1", 0) as taken, pytest.raises(SystemExit, match="another --port"):
        command("serve", "--port", str(taken.getsockname()[1]))


def test_one_embedded_server_uses_a_data_folder():
    with sole_use_of_data_dir(), pytest.raises(SettingError, match="already serving"):
        serving.serve([])


def test_help_names_serve_and_the_other_commands(command, capsys):
    command()
    printed = capsys.readouterr().out
    assert all(name in printed for name in ("serve", "backup", "worker", "import_places"))


def test_a_command_runs_on_a_prepared_database(transactional_db, command, capsys):
    command("token", "olive@example.com")
    assert capsys.readouterr().out.startswith("gv_")
