"""The page in headless Chromium: on the local store at a desk, and on Neo4j on a phone."""

import shutil
from contextlib import contextmanager
from dataclasses import dataclass
from urllib.parse import urlencode

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from semkin.api import Semkin
from tests.samples import THINGS, load
from tests.servers.neo4j import free_ports
from tests.servers.service import Service

PATIENCE_MS = 120_000
SCREENS = {"local": {"width": 1280, "height": 800}, "neo4j": {"width": 340, "height": 700}}
HOSTILE = "<img src=x onerror=alert(1)> \"'&#"
FILLER = "Nothing of note is written in this long opening part. " * 30
REPORTS = [
    {"id": "1", "title": "Kitchen", "body": f"{FILLER}At last the cook came.", "year": 2020},
    {"id": "2", "title": "Cockpit", "body": "The pilot landed early.", "year": 2021},
    {"id": "3", "title": "Cockpit", "body": "The pilot landed early today.", "year": 2024},
    {"id": HOSTILE, "title": HOSTILE, "body": f"odd {HOSTILE}", "year": 2024},
    {"id": "5", "title": HOSTILE, "body": f"odd {HOSTILE}", "year": 2024},
]
REPORTS += [{"id": f"t{n}", "title": "Kennel", "body": "A dog.", "year": 2000} for n in range(70)]

expect.set_options(timeout=PATIENCE_MS)


@dataclass
class Site:
    kin: Semkin
    service: Service
    screen: dict


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="module", params=SCREENS)
def site(request, tmp_path_factory):
    """A service on a fixed port, so that it can be started again."""
    is_local = request.param == "local"
    store = (
        tmp_path_factory.mktemp("site") if is_local else request.getfixturevalue("neo4j_server").url
    )
    with Semkin(store) as kin:
        before = {info["name"] for info in kin.datasets()}
        load(kin, "life", f"{THINGS} odd>thing", {"odd": ["odd", HOSTILE]})
        load(kin, "tools", "hammer>tool saw>tool")
        kin.load_collection(items=REPORTS, name="reports", ontology="life")
        with Service(store, "--port", str(free_ports(1)[0])) as service:
            yield Site(kin, service, SCREENS[request.param])
        for name in {info["name"] for info in kin.datasets()} - before - {"wordnet"}:
            kin.drop(name, force=True)


@pytest.fixture
def tab(browser):
    """Fails the test on a script's error, a breach of the page's policy, or an outside request."""
    page, faults = browser.new_page(), []
    page.set_default_timeout(PATIENCE_MS)
    page.on("pageerror", faults.append)
    page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    page.route(
        lambda url: not url.startswith("http://127.0.0.1:"),
        lambda route: (faults.append(route.request.url), route.abort()),
    )
    yield page
    page.close()
    assert not faults


class User:
    """What a person does on the page, in few words."""

    def __init__(self, page, url):
        self.page, self.url = page, url

    def visit(self, view, **fields):
        self.page.goto(f"{self.url}/#/{view}?{urlencode(fields, doseq=True)}")
        self.wait()

    def open(self, view):
        self.page.locator("nav").get_by_role("link", name=view).click()
        expect(self.page.locator(f"#{view.lower()}")).to_be_visible()
        self.wait()

    def wait(self):
        expect(self.page.locator("section:visible")).to_have_attribute("aria-busy", "false")

    @contextmanager
    def slow_jobs(self):
        """Meanwhile the page is told that its jobs are running, however soon they end."""

        def running(route):
            if route.request.method != "GET":
                return route.fallback()
            id = route.request.url.rpartition("/")[2]
            return route.fulfill(json={"id": id, "state": "running", "stage": "Still busy"})

        self.page.route("**/v1/jobs/*", running)
        yield
        self.page.unroute("**/v1/jobs/*", running)

    def at(self, selector):
        return self.page.locator(selector)

    def field(self, label):
        return self.page.get_by_label(label, exact=True).filter(visible=True)

    def select(self, label):
        return self.page.get_by_role("combobox", name=label, exact=True)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def unfold(self, summary):
        self.page.locator("summary:visible", has_text=summary).click()

    def choose(self, name, content):
        file = {"name": name, "mimeType": "text/plain", "buffer": content.encode()}
        self.page.locator("section:visible [type=file]").first.set_input_files(file)

    def check_view(self):
        """It is accessible, fits the screen, and has no markup of a user's."""
        self.wait()
        report = Axe().run(self.page)
        assert not report.violations_count, report.generate_report()
        width = self.page.viewport_size["width"]
        assert self.page.evaluate("document.documentElement.scrollWidth") <= width
        expect(self.at("main img")).to_have_count(0)
        expect(self.at("#problem")).to_be_hidden()


@pytest.fixture
def user(tab, site):
    tab.set_viewport_size(site.screen)
    return User(tab, site.service.url)


@pytest.fixture
def english_user(tab, service):
    """At a desk, with WordNet."""
    return User(tab, service.url)


@pytest.fixture
def guarded_user(tab, guarded):
    return User(tab, guarded.url)


@pytest.fixture
def hostile():
    return HOSTILE
