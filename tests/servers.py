"""Groupvote as its operator runs it: the real command, in a process of its own."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

import requests

from tests.smtp import free_port

GROUPVOTE = str(Path(sys.executable).with_name("groupvote"))


class Server:
    """Keywords are environment variables. `command` is another installation's `groupvote`."""

    def __init__(self, folder, command=GROUPVOTE, port=None, **environment):
        self.folder, self.command, self.port = Path(folder), command, port or free_port()
        self.folder.mkdir(parents=True, exist_ok=True)
        self.url = f"http://127.0.0.1:{self.port}/"
        self.log = self.folder / f"server-{self.port}.log"
        ours = (
            "GROUPVOTE_",
            "DJANGO_",
            "EMAIL_",
            "DATABASE_",
            "REDIS_",
            "SECRET_",
            "YELP_",
            "COV_",
        )
        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith(ours)},
            "GROUPVOTE_DATA_DIR": str(self.folder / "data"),
            "GROUPVOTE_OFFLINE": "1",
            **environment,
        }

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [self.command, "serve", "--port", str(self.port)],
                cwd=self.folder,
                env=self.environment,
                stdout=log,
                stderr=log,
            )
        deadline = time.monotonic() + 90
        while True:
            assert self.process.poll() is None, self.log.read_text()
            try:
                requests.get(f"{self.url}robots.txt", timeout=60)
                return
            except requests.ConnectionError:
                assert time.monotonic() < deadline, self.log.read_text()
                time.sleep(0.05)

    def stop(self):
        self.process.terminate()
        self.process.wait(20)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def run(self, *arguments):
        """Run a command beside the server, and return what it printed."""
        done = subprocess.run(
            [self.command, *arguments],
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    @property
    def admin_link(self):
        return re.findall(r"http\S+/sign-in/admin/\S+", self.log.read_text())[-1]

    def api(self, token):
        return ApiClient(self.url, token)


class ApiClient:
    def __init__(self, url, token):
        self.url = f"{url}api/v1/"
        self.session = requests.Session()
        self.session.headers["Authorization"] = f"Bearer {token}"

    def __call__(self, method, path, /, **body):
        reply = self.session.request(method, self.url + path, json=body or None, timeout=30)
        assert reply.ok, reply.text
        return reply.json() if reply.content else None
