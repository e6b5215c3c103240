import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.site import running_site
from tests.browser.visitor import LAPTOP, PATIENCE_MS, Visitor

CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome")
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


# Not for the whole session: Django refuses queries while Playwright's event loop is running.
@pytest.fixture(scope="package")
def chromium():
    path = next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
    if path is None:
        pytest.skip("Browser journeys need Chromium, and there is none on PATH.")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=path, args=[LOOPBACK_ONLY, "--disable-gpu"]
        )
        yield browser
        browser.close()


@pytest.fixture(scope="package")
def site(chromium, tmp_path_factory):
    with running_site(tmp_path_factory.mktemp("site")) as site:
        yield site


@pytest.fixture
def browser(chromium):
    """Call it for each person. An error in anyone's console fails the test."""
    visitors = []

    def new_visitor(device=LAPTOP, **options):
        context = chromium.new_context(**{"locale": "en-GB", **device, **options})
        visitors.append(Visitor(context))
        return visitors[-1]

    yield new_visitor
    for visitor in visitors:
        visitor.page.context.close()
    assert [problem for visitor in visitors for problem in visitor.problems] == []
