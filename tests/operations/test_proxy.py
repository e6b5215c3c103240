"""HTTPS on a sub-path, behind nginx with the site that the guide gives."""

import re
import ssl
import sys
from http.client import HTTPSConnection
from pathlib import Path
from urllib.parse import urljoin

import pytest
import requests
import trustme
from bs4 import BeautifulSoup

from tests.daemons import Nginx
from tests.installations import Meal
from tests.servers import PATIENCE_SECONDS, ApiClient, OpenPage, Server
from tests.smtp import SmtpServer, links_in, text_of

pytestmark = pytest.mark.processes

GUIDE = Path(__file__).parents[2] / "docs/hosting.md"


class Site:
    def __init__(self, server, port, mail, authority):
        self.server, self.port, self.mail, self.authority = server, port, mail, authority
        self.origin = f"https://127.0.0.1:{port}"
        self.url = f"{self.origin}/food/"
        self.tls = ssl.create_default_context(cafile=authority)

    def trusted_by(self, session):
        session.trust_env, session.verify = False, self.authority
        return session

    def submit(self, browser, page, **fields):
        form = {"csrfmiddlewaretoken": browser.cookies["csrftoken"], **fields}
        return browser.post(page, form, headers={"Origin": self.origin})


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder, authority = tmp_path_factory.mktemp("proxy"), trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(folder / "pem")
    server = Server(folder)

    def from_the_guide(port):
        block = re.search(r"```nginx\n(.*?)```", GUIDE.read_text(), re.DOTALL)[1]
        block = block.replace(":8000", f":{server.port}").replace(" 443 ", f" 127.0.0.1:{port} ")
        return re.sub(r"/etc/ssl/\S+pem", str(folder / "pem"), block)

    with Nginx(from_the_guide) as nginx, SmtpServer() as mail:
        site = Site(server, nginx.port, mail, str(folder / "ca.pem"))
        server.environment |= {"GROUPVOTE_URL": site.url, "EMAIL_URL": mail.url}
        with server:
            yield site


def test_signing_in_keeps_to_the_public_address(site):
    browser = site.trusted_by(requests.Session())
    form = browser.get(f"{site.url}account")
    assert form.url == f"{site.url}sign-in/?next=/food/account/"
    asking = site.submit(browser, form.url, email="olive@example.com")
    mail = site.mail.wait_for("olive@example.com", "code", PATIENCE_SECONDS)
    code = re.search(r"[A-Z]{4}-[A-Z]{4}", text_of(mail))[0]
    account = site.submit(browser, asking.url, code=code)
    assert account.url == f"{site.url}account/"
    assert {(cookie.secure, cookie.path) for cookie in browser.cookies} == {(True, "/food/")}
    assert "max-age" in account.headers["Strict-Transport-Security"]
    assert "unsafe" not in account.headers["Content-Security-Policy"]


def test_a_guest_follows_the_link_votes_and_sees_it_live(site):
    organiser = ApiClient(site.url, site.server.run("token", "host@example.com"))
    site.trusted_by(organiser.session)
    meal = Meal(organiser, site.mail, "proxied", guests=1, places=2)
    link = f"{site.url}i/{meal.tokens()[0]}/"
    links = links_in(site.mail.wait_for(meal.addresses[0]))
    assert link in links
    assert all(each.startswith(site.url) for each in links)

    browser = site.trusted_by(requests.Session())
    html = BeautifulSoup(browser.get(link).text, "html.parser")
    files = [tag.get("src") or tag["href"] for tag in html.select("script[src], link[href]")]
    assert len(files) >= 3
    assert all(browser.get(urljoin(link, file)).status_code == 200 for file in files)

    with OpenPage(link, ssl=site.tls, origin=site.origin) as page:
        page.wait_for("Through nginx", lambda: meal.say("Through nginx"))
        voted = site.submit(browser, f"{link}options/{meal.options[0]}/vote/", value="like")
        assert (voted.status_code, voted.url.partition("#")[0]) == (200, link)
        assert page.catch_up_to(meal.read()["version"])
    assert meal.read()["options"][0]["likes"] == 1


def test_health_answers_through_the_proxy_and_to_a_container_check(site):
    assert site.trusted_by(requests.Session()).get(f"{site.url}healthz").json()["status"] == "ok"
    assert requests.get(f"{site.server.url}healthz", allow_redirects=False).status_code == 200


@pytest.mark.skipif(sys.platform != "linux", reason="It needs several loopback addresses")
def test_each_visitor_has_their_own_rate_limit_whatever_they_claim(site):
    def try_a_dead_link(visitor, claim):
        connection = HTTPSConnection(
            "127.0.0.1", site.port, source_address=(visitor, 0), context=site.tls
        )
        connection.request("GET", f"/food/i/{'x' * 32}/", headers={"X-Forwarded-For": claim})
        status = connection.getresponse().status
        connection.close()
        return status

    assert any(try_a_dead_link("127.0.0.2", f"127.0.1.{n}") == 429 for n in range(250))
    assert try_a_dead_link("127.0.0.3", "127.0.0.2") == 404
