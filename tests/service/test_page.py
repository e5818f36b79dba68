"""The page, in headless Chromium."""

import shutil
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.samples import load

HOSTILE = "<img src=x onerror=alert(1)> \"'&#"

PATIENCE_MS = 60_000

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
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


def visit(page, server, view, **fields):
    page.goto(f"{server.url}/#/{view}?{urlencode(fields)}")


def test_two_texts_by_keyboard_and_then_by_their_address(page, service, store):
    a, b = "😀 A puppy with a zorbly ball", "The dog"
    visit(page, service, "compare")
    expect(page.locator("#score")).not_to_be_empty()
    page.get_by_label("First text").fill(a)
    page.keyboard.press("Tab")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(b)
    page.keyboard.press("Enter")
    for _ in ("as typed", "as shared"):
        expect(page.locator("#alignment p")).to_have_text([a, b])
        expect(page.locator("#score")).to_have_text(f"{store.compare(a, b).score:.2f}")
        expect(page.locator("#alignment .a .matched").filter(has_text="puppy")).to_have_text(
            "puppy"
        )
        expect(page.locator("#alignment .unknown")).to_have_text(["😀", "zorbly"])
        expect(page.locator("#alignment path[d]").first).to_be_attached()
        page.reload()
    hct = page.locator("#measures a").filter(has=page.get_by_text("hct", exact=True))
    expect(hct).to_contain_text(f"{store.compare(a, b, 'hct').score:.2f}")
    page.locator("#graph").get_by_role("link", name="puppy (puppy.n.01)").press("Enter")
    expect(page.locator("#concept .title")).to_have_text("puppy puppy.n.01")
    page.go_back()
    expect(page.get_by_label("Second text")).to_be_visible()
    expect(page.get_by_label("Second text")).to_have_value(b)


def test_browsing_concepts(page, service):
    visit(page, service, "concepts", ontology="things")
    page.get_by_label("Name or id").fill("pers")
    expect(page.locator("#concept .title")).to_contain_text("person")
    expect(page.locator("#concept .graph [role=link]")).to_have_count(7)
    page.locator("#concept dd").get_by_role("link", name="pilot").click()
    expect(page.locator("#concept .title")).to_contain_text("pilot")
    expect(page.locator("#concept .title")).to_be_focused()


def test_a_hit_links_to_its_reasons(page, service):
    visit(page, service, "search", collection="tickets", query="a violin")
    hit = page.locator(".hits > li").first
    expect(hit.locator(".matched").filter(has_text="guitar")).to_be_visible()
    score = hit.locator("strong").inner_text()
    hit.get_by_role("link").click()
    expect(page.locator("#settings")).to_contain_text("relevance")
    expect(page.locator("#score")).to_have_text(score)


def test_markup_stays_text(page, service, store):
    load(store, "odd", "odd>top cup>top", {"odd": [HOSTILE]})
    store.load_collection(items={HOSTILE: f"cup {HOSTILE}"}, name="odds", ontology="odd")
    views = [
        ("compare", {"a": HOSTILE, "b": "cup", "ontology": "odd"}, "#alignment"),
        ("concepts", {"id": "odd", "ontology": "odd"}, "#concept .title"),
        ("search", {"query": "cup", "collection": "odds"}, ".hits"),
        ("concepts", {"id": HOSTILE, "ontology": "things"}, "#problem"),
    ]
    for view, fields, place in views:
        visit(page, service, view, **fields)
        expect(page.locator(place)).to_contain_text(HOSTILE[:28])
        expect(page.locator("main img")).to_have_count(0)
    store.drop("odds")
    store.drop("odd")


def test_with_a_token_a_dropped_file_is_reported_then_stored(page, guarded):
    visit(page, guarded, "datasets")
    for token in ("wrong", "open sesame"):
        expect(page.locator("#refused")).to_be_visible(visible=token != "wrong")
        page.get_by_label("Token", exact=True).fill(token)
        page.keyboard.press("Enter")
    expect(page.locator("#stored")).to_contain_text("things")
    files = page.evaluate_handle("""() => {
        const dragged = new DataTransfer();
        dragged.items.add(new File(["child,parent\\noak,tree\\nelm,tree"], "My Trees.csv"));
        return dragged;
    }""")
    page.dispatch_event("#drop-zone", "drop", {"dataTransfer": files})
    expect(page.locator(".figures div").first).to_have_text("concepts3")
    assert guarded.post("info", name="my-trees").status_code == 404
    page.get_by_role("button", name="Load", exact=True).click()
    expect(page.locator("#stored")).to_contain_text("3 concepts, 2 is-a edges")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Drop my-trees").click()
    expect(page.locator("#stored")).not_to_contain_text("my-trees")


def test_a_drop_that_would_break_a_collection_can_be_forced(page, service, store):
    load(store, "base", "cup>top")
    store.load_collection(items=["a cup"], name="upon", ontology="base")
    visit(page, service, "datasets")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Drop base").click()
    expect(page.locator("#load")).to_contain_text("upon")
    page.get_by_role("button", name="Force").click()
    expect(page.get_by_role("button", name="Drop base")).to_have_count(0)
    store.drop("upon")


def test_every_view_fits_a_phone(page, service):
    page.set_viewport_size({"width": 340, "height": 700})
    views = {
        "compare": {"a": "cook dog " + "x" * 80, "b": "pilot", "ontology": "things"},
        "concepts": {"id": "dog.n.01"},
        "search": {"query": "card", "collection": "tickets"},
        "datasets": {},
    }
    for view, fields in views.items():
        visit(page, service, view, **fields)
        expect(page.locator(f"#{view}")).to_have_attribute("aria-busy", "false")
        expect(page.locator("#problem")).to_be_hidden()
        assert page.evaluate("document.documentElement.scrollWidth") <= 340, view


def test_the_reference_needs_no_other_host(page, service):
    page.goto(f"{service.url}/docs")
    page.get_by_text("/v1/compare").click()
    expect(page.get_by_text("A man is playing the guitar.").first).to_be_visible()


def test_a_page_of_another_origin_can_neither_read_nor_change(page, service, guarded):
    page.goto(f"{guarded.url}/healthz")
    outcomes = page.evaluate(
        """async (url) => {
        const form = new FormData();
        form.append("files", new File(["child,parent\\na,b"], "a.csv"));
        form.append("name", "planted");
        form.append("wait", "true");
        await fetch(`${url}/v1/load_ontology`, {method: "POST", body: form, mode: "no-cors"});
        const tries = await Promise.allSettled([fetch(`${url}/v1/list`), fetch(`${url}/guide`)]);
        return tries.map(({status}) => status);
    }""",
        service.url,
    )
    assert outcomes == ["rejected", "fulfilled"]
    assert service.post("info", name="planted").status_code == 404
