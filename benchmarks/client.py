"""A lean HTTP client, so that the timings are the server's, and the timing helpers."""

import gzip
import re
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from urllib.parse import urlencode, urlsplit


class Browser:
    """One kept-alive connection, with cookies, that asks for gzip as a browser does."""

    def __init__(self, url: str) -> None:
        address = urlsplit(url)
        if address.hostname not in ("127.0.0.1", "localhost", "::1"):
            raise SystemExit("Benchmarks send load, so they run only against this computer.")
        self.connection = HTTPConnection(address.netloc, timeout=60)
        self.cookies = SimpleCookie()
        self.is_compressed = False

    def fetch(self, path: str, form: dict | None = None, accept: str = "text/html") -> bytes:
        headers = {
            "Accept": accept,
            "Accept-Encoding": "gzip",
            "Accept-Language": "en-GB",
            "Cookie": "; ".join(f"{name}={each.value}" for name, each in self.cookies.items()),
        }
        if form is not None:
            headers["Content-Type"] = "application/x-www-form-urlencoded"
        body = None if form is None else urlencode(form).encode()
        try:
            self.connection.request("GET" if form is None else "POST", path, body, headers)
            reply = self.connection.getresponse()
        except ConnectionError:  # The server had closed an idle connection.
            self.connection.close()
            self.connection.request("GET" if form is None else "POST", path, body, headers)
            reply = self.connection.getresponse()
        content = reply.read()
        assert reply.status < 400, (path, reply.status)
        for cookie in reply.headers.get_all("Set-Cookie", []):
            self.cookies.load(cookie)
        self.is_compressed = reply.headers["Content-Encoding"] == "gzip"
        return content

    def text(self, path: str) -> str:
        content = self.fetch(path)
        return (gzip.decompress(content) if self.is_compressed else content).decode()


def csrf_token(html: str) -> str:
    return re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', html)[1]


def timed_ms(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return 1000 * (time.perf_counter() - start)


def p95(times: list[float]) -> float:
    return statistics.quantiles(times, n=20)[-1]


def pages_a_second(url: str, path: str, clients: int = 8, seconds: float = 3) -> float:
    def load(_client: int) -> int:
        browser, pages = Browser(url), 0
        while time.perf_counter() - start < seconds:
            browser.fetch(path)
            pages += 1
        return pages

    start = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        return sum(pool.map(load, range(clients))) / (time.perf_counter() - start)
