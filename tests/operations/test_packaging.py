"""What is shipped: the wheel, an install from git, and the Compose file."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from urllib.parse import urljoin

import pytest
import requests
import yaml

from tests.servers import Server

pytestmark = pytest.mark.processes

ROOT = Path(__file__).parents[2]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def a_wheel(folder):
    run(sys.executable, "-m", "build", "--no-isolation", "--wheel", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


def the_git_url(folder):
    if not (ROOT / ".git").exists() or not shutil.which("git"):
        pytest.skip("This is not a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [a_wheel, the_git_url])
def test_an_installed_package_serves_outside_the_checkout(tmp_path, source):
    home = tmp_path / "venv"
    venv.create(home, symlinks=True)
    python, (packages,) = home / "bin/python", home.glob("lib/*/site-packages")
    # It borrows the dependencies. The .pth file that points at the checkout is not read from there.
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    options = "--no-deps --no-build-isolation --no-index --no-compile --ignore-installed"
    run(python, "-m", "pip", "install", *options.split(), source(tmp_path))
    where = run(python, "-c", "import groupvote, recommender as r; print(r.__file__)", cwd=tmp_path)
    assert Path(where).is_relative_to(packages)

    with Server(tmp_path / "elsewhere", command=home / "bin/groupvote") as server:
        home_page = requests.get(server.url).text
        stylesheet = re.search(r'rel="stylesheet" href="([^"]+)"', home_page)[1]
        assert "--" in requests.get(urljoin(server.url, stylesheet)).text
        assert requests.get(f"{server.url}static/admin/css/base.css").ok
        olive = server.api(server.run("token", "olive@example.com"))
        assert olive("GET", "places/?q=sushi")["results"]


@pytest.fixture
def compose(tmp_path):
    """Resolves the Compose file as the guide has one set it up. It needs no Docker engine."""
    command = ["docker-compose"] if shutil.which("docker-compose") else ["docker", "compose"]
    if not shutil.which(command[0]) or subprocess.run([*command, "version"]).returncode:
        pytest.skip("Docker Compose is not installed")
    shutil.copy(ROOT / "docker-compose.yml", tmp_path)

    def config(more=""):
        (tmp_path / ".env").write_text((ROOT / ".env.example").read_text() + more)
        environment = {name: os.environ[name] for name in ("PATH", "HOME")}
        return subprocess.run(
            [*command, "config"], cwd=tmp_path, env=environment, capture_output=True, text=True
        )

    return config


def test_compose_has_no_default_password(compose):
    assert "Set POSTGRES_PASSWORD" in compose().stderr


def test_compose_opens_only_the_web_port_and_shares_the_secret_key(compose):
    services = yaml.safe_load(compose("POSTGRES_PASSWORD=s/cret\n").stdout)["services"]
    ports = [(name, port) for name, each in services.items() for port in each.get("ports", [])]
    assert [name for name, port in ports if port.get("host_ip") != "127.0.0.1"] == ["web"]
    for name in ("web", "worker", "beat"):
        assert services[name]["environment"]["PGPASSWORD"] == "s/cret"
        assert [volume["source"] for volume in services[name]["volumes"]] == ["data"]
