"""Compare, Concepts, Search and Duplicates."""

import json
import re

from playwright.sync_api import expect

MATCHED = "#alignment :is(.matched, .topical)"


def test_two_texts_by_keyboard_and_then_by_their_address(english_user, store):
    user, page = english_user, english_user.page
    a, b = "😀 A puppy with a zorbly ball", "The dog"
    user.visit("compare")
    expect(user.at("#score")).not_to_be_empty()
    user.field("First text").fill(a)
    page.keyboard.press("Tab")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(b)
    page.keyboard.press("ControlOrMeta+Enter")
    for _ in ("as typed", "as shared"):
        expect(user.at("#alignment p")).to_have_text([a, b])
        expect(user.at("#score")).to_have_text(f"{store.compare(a, b).score:.2f}")
        expect(user.at("#alignment .a .matched").filter(has_text="puppy")).to_have_text("puppy")
        expect(user.at("#alignment .unknown").last).to_have_text("zorbly")
        expect(user.at("#alignment path[d^=M]").first).to_be_attached()
        page.reload()
    hct = user.at("#measures a").filter(has=page.get_by_text("hct", exact=True))
    expect(hct).to_contain_text(f"{store.compare(a, b, 'hct').score:.2f}")
    user.at("#graph").get_by_role("link", name="puppy (puppy.n.01)").press("Enter")
    expect(user.at("#concept .title")).to_have_text("puppy puppy.n.01")
    page.go_back()
    expect(user.field("Second text")).to_have_value(b)


def test_highlights_agree_with_the_notes_and_the_score_is_in_words(english_user):
    user = english_user
    user.visit("compare", a="The senate passed the budget.", b="A kitten sleeps on the sofa.")
    expect(user.at("#in-words")).to_have_text("Not alike")
    listed = re.findall(r"No good match, on the \w+: (.*)\.", user.at("#notes").inner_text())
    unmatched = set(", ".join(listed).split(", "))
    assert {"budget", "kitten"} <= unmatched
    assert not unmatched.intersection(user.at(MATCHED).all_inner_texts())
    user.visit("compare", a="car", b="automobile")
    expect(user.at("#in-words")).to_have_text("Much the same")
    expect(user.at(MATCHED)).to_have_text(["car", "automobile"])


def test_each_word_shows_its_status(user):
    a = "No dog. Possibly a cook. Her mother had a pilot."
    user.visit("compare", a=a, b="A dog, a cook and a pilot.", ontology="life")
    for word, status in {"dog": "denied", "cook": "uncertain", "pilot": "other person"}.items():
        tag = user.at("#alignment .a > span").filter(has_text=word).locator(".status")
        expect(tag).to_have_attribute("data-status", status)
    expect(user.at("#alignment .b .status")).to_have_count(0)


def test_history_and_typed_text_are_kept_and_an_empty_box_clears(user):
    first, second = user.field("First text"), user.field("Second text")
    user.visit("compare", ontology="life")
    for a, b in (("cook", "pilot"), ("dog", "person")):
        first.fill(a)
        second.fill(b)
        expect(user.at("#alignment p")).to_have_text([a, b])
    user.page.go_back()
    expect(user.at("#alignment p")).to_have_text(["cook", "pilot"])
    expect(first).to_have_value("cook")

    first.press("End")
    first.press("Enter")
    user.page.keyboard.type("dog")
    user.open("Search")
    user.field("Query").fill("pilot")
    user.open("Compare")
    expect(first).to_have_value("cook\ndog")
    assert user.at("#alignment .a").text_content() == "cook\ndog"
    second.clear()
    expect(user.at("#comparison")).to_be_hidden()

    user.open("Search")
    expect(user.at("#hits li").first).to_contain_text("pilot")
    user.field("Query").clear()
    expect(user.at("#hits li")).to_have_count(0)


def test_what_a_stopped_service_said_clears_and_so_does_its_absence(user, site):
    user.visit("compare", a="cook", b="pilot", ontology="life", measure="wup")
    site.service.stop()
    try:
        user.field("Second text").fill("dog")
        expect(user.at("#problem")).to_contain_text("does not answer")
        expect(user.at("#comparison")).to_be_hidden()
    finally:
        site.service.start()
    expect(user.at("#alignment p")).to_have_text(["cook", "dog"])
    expect(user.at("#problem")).to_be_hidden()


def test_focus_passes_through_a_graph_and_each_graph_has_its_arrowheads(user, hostile):
    user.visit("compare", a=f"cook {hostile}", b="pilot", ontology="life")
    expect(user.at("#alignment")).to_contain_text(hostile)
    user.check_view()
    nodes = user.at("#graph [role=link]")
    nodes.first.focus()
    for _ in range(nodes.count()):
        user.page.keyboard.press("Tab")
    expect(user.at("#measures a").first).to_be_focused()

    user.at("#graph").get_by_role("link", name="person (person)").press("Enter")
    expect(user.at("#concept .title")).to_be_focused()
    assert user.at("#concept [marker-end]").first.evaluate("""(line) => {
        const arrow = document.querySelector(line.getAttribute("marker-end").slice(4, -1));
        return line.ownerSVGElement.contains(arrow);
    }""")
    user.check_view()


def test_long_texts_have_numbered_pairs_and_their_reasons_in_view(user, site):
    a = "The cook fed the dog in the yard. " + "It was a quiet day in the town. " * 30 + "A pilot."
    b = "A pilot walked a dog. " + "Nothing else was seen on that road. " * 30 + "The cook slept."
    user.visit("compare", a=a, b=b, ontology="life", measure="lin")
    expect(user.at("#alignment path[d^=M]")).to_have_count(0)
    first, second = (
        user.at(
            f"#alignment .{side} .matched",
        ).filter(has_text="dog")
        for side in "ab"
    )
    assert first.get_attribute("data-pairs") == second.get_attribute("data-pairs")
    top = user.at("#reasons tbody tr").first
    top.hover()
    expect(user.at("#alignment .a .picked")).to_have_text(top.locator(".a").inner_text())
    left, right = (pane.bounding_box() for pane in user.at("#alignment .scrolling").all())
    assert (left["y"] == right["y"]) == (site.screen["width"] > 720)
    assert top.bounding_box()["y"] - left["y"] < site.screen["height"] - 50
    for score in user.at("#measures a > :last-child, #reasons .share").all():
        assert score.evaluate("(one) => one.scrollWidth <= one.clientWidth")
        assert score.evaluate("(one) => getComputedStyle(one).whiteSpace") == "nowrap"
    user.check_view()


def test_every_setting_has_a_control_and_ontologies_can_be_joined(user, site):
    site.kin.load_corpus(texts=["A cook has a saw."], name="sayings", replace=True)
    user.visit("compare", a="cook", b="saw pilot", ontology="life", corpus="sayings")
    user.unfold("Settings")
    user.field("First text").clear()
    for measure in site.kin.measures():
        user.select("Measure").select_option(measure.name)
        user.wait()
        names = user.at("#compare .settings [name]").evaluate_all("(all) => all.map((c) => c.name)")
        assert names == [*(setting.name for setting in measure.settings), "collection"]
    user.select("Measure").select_option("hct")
    user.select("Corpus").select_option("")
    user.field("Weight").fill("0.25")
    user.field("Joined with").select_option("tools")
    user.field("First text").fill("cook hammer")
    score = site.kin.compare(
        "cook hammer", "saw pilot", "hct", ontology=["life", "tools"], weight=0.25
    )
    for _ in ("as chosen", "as shared"):
        expect(user.at("#settings")).to_have_text("hct on life + tools, weight 0.25")
        expect(user.at("#score")).to_have_text(f"{score.score:.2f}")
        user.page.reload()
    user.unfold("Settings")
    expect(user.field("Weight")).to_have_value("0.25")
    user.check_view()


def test_the_services_models_are_offered_to_the_measures_that_take_one(user):
    def with_a_model(route):
        route.fulfill(json=route.fetch().json() | {"models": ["tiny"]})

    user.page.route("**/catalogue", with_a_model)
    user.visit("compare", a="cook", b="pilot", ontology="life", measure="wup")
    user.unfold("Settings")
    expect(user.field("Model")).to_have_count(0)
    user.select("Measure").select_option("blend")
    user.field("Model").select_option("tiny")
    expect(user.at("#problem")).to_contain_text("'tiny' is not among those named at the start")
    expect(user.at("#comparison")).to_be_hidden()


def test_every_list_of_a_concept_can_be_seen_whole(user, site, tmp_path):
    rows = [f"town{n},land,land" for n in range(130)] + ["land,region,", "region,place,"]
    rows += [f"isle{n},," for n in range(60)]
    (tmp_path / "places.csv").write_text("\n".join(["name,parent,part_of", *rows]))
    site.kin.load_ontology(tmp_path / "places.csv", name="places")
    user.visit("concepts", ontology="places")
    user.at("#found").get_by_role("button").click()
    expect(user.at("#found a")).to_have_count(61)
    user.field("Name or id").fill("lan")

    def listed(name):
        return user.at(f"#concept dt:text-is('{name}') + dd")

    expect(listed("parents")).to_have_text("region")
    expect(listed("other ancestors")).to_have_text("place")
    for name in ("children (130)", "… part of this (130)"):
        listed(name).get_by_role("button", name="Show more of the other 90").click()
        expect(listed(name).get_by_role("link")).to_have_count(130)
        expect(listed(name).get_by_role("link").nth(40)).to_be_focused()
        expect(listed(name).get_by_role("button")).to_be_hidden()
    listed("children (130)").get_by_role("link", name="town129").click()
    expect(user.at("#concept .title")).to_contain_text("town129")


def test_a_hit_shows_its_passage_under_its_name_and_links_to_its_reasons(user, hostile):
    user.visit("search", collection="reports", query="cook")
    hit = user.at("#hits li").filter(has=user.at("h3:text-is('Kitchen')"))
    expect(hit.locator(".excerpt .matched")).to_contain_text(["cook"])
    assert len(hit.inner_text()) < 400
    expect(hit).not_to_contain_text("title")
    score = hit.locator("strong").inner_text()
    hit.get_by_role("link").click()
    expect(user.at("#settings")).to_contain_text("life + reports")
    expect(user.at("#score")).to_have_text(score)
    user.visit("search", collection="reports", query="odd")
    expect(user.at("#hits h3").first).to_have_text(hostile)
    user.check_view()


def test_a_set_is_found_by_its_name_with_its_matches_first(user, site):
    items = [{"id": "D1", "disease_name": "Odd fever", "concepts": "object|odd|pilot"}]
    site.kin.load_collection(items=items, name="ailments", ontology="life")
    user.visit("search", collection="ailments", query=json.dumps(["pilot"]))
    expect(user.at("#hits h3")).to_have_text("Odd fever")
    expect(user.at("#hits .excerpt")).to_have_text(re.compile("^pilot · "))
    expect(user.at("#hits")).not_to_contain_text("disease_name")


def test_hits_are_counted_filtered_and_not_cut_among_ties(user, site):
    hits, count = user.at("#hits ol > li"), len(site.kin.search("dog", "reports", k=100))
    user.visit("search", collection="reports", query="dog")
    expect(user.at("#hits h2")).to_contain_text(f"{count} hits")
    expect(hits).to_have_count(60)
    user.button("Show more: 10 others have the same score").click()
    expect(hits).to_have_count(70)

    user.field("Query").fill("pilot")
    user.button("Add a filter").click()
    user.select("Column").select_option("year")
    user.select("Comparison").select_option(">=")
    user.field("Value").fill("2022")
    user.field("Value").press("Enter")
    for _ in ("as chosen", "as shared"):
        expect(hits.filter(has_text="Cockpit")).to_have_text([re.compile("today")])
        expect(user.field("Value")).to_have_value("2022")
        user.page.reload()
    user.check_view()
    user.button("Remove this filter").click()
    expect(hits.filter(has_text="Cockpit")).to_have_count(2)


def test_duplicates_follow_the_threshold(user, hostile):
    groups = user.at("#groups ol > li")
    user.visit("duplicates", collection="reports")
    user.field("Threshold").fill("1")
    user.button("Find duplicates").click()
    expect(groups).to_have_count(2)
    expect(user.at("#groups")).to_contain_text(hostile)
    user.button("Show more of the other 65").click()
    expect(groups.filter(has_text="Kennel").locator(".item")).to_have_count(70)
    user.field("Threshold").fill("0.6")
    user.field("Threshold").press("Enter")
    pair = groups.filter(has_text="Cockpit")
    expect(pair.locator(".item")).to_have_count(2)
    user.check_view()
    score = pair.locator("strong").inner_text()
    pair.get_by_role("link").click()
    expect(user.at("#score")).to_have_text(score)


def test_the_reference_needs_no_other_host(tab, service):
    tab.goto(f"{service.url}/docs")
    tab.get_by_text("/v1/compare").click()
    expect(tab.get_by_text("A man is playing the guitar.").first).to_be_visible()


def test_a_page_of_another_origin_can_neither_read_nor_change(tab, service, guarded):
    tab.goto(f"{guarded.url}/healthz")
    outcomes = tab.evaluate(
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
