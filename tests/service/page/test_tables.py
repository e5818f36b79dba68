"""Datasets and Match: the views that take the user's files."""

import os
import re

from playwright.sync_api import expect

from semkin.loaders.tables.reader import open_table
from tests.samples import load

TREES = "child,parent\noak,tree\nelm,tree"
NOTES = "ref,remark,details,team\nA1,Late,The pilot came late,air\nA2,Burnt,The cook burnt it,food"


def roles(user):
    return user.at("#preview .role")


def test_a_load_is_previewed_and_never_overwrites_unasked(user, site):
    load(site.kin, "trees", "ash>tree")
    user.visit("datasets")
    user.choose("Notes.csv", NOTES)
    expect(user.select("Kind")).to_have_value("collection")
    expect(roles(user)).to_have_text(["kept", "kept", "text", "kept"])
    user.unfold("Columns and options")
    user.field("Id").select_option("ref")
    for column in ("remark", "details"):
        user.field("Text").select_option(column)
    for ontology in ("life", "tools"):
        user.field("Ontology").select_option(ontology)
    expect(roles(user)).to_have_text(["ids", "text", "text", "kept"])
    user.check_view()
    user.button("Load").dblclick()
    expect(user.at("#load")).to_contain_text("Stored as notes")
    expect(user.at("#stored")).to_contain_text("2 items · under life, tools")
    assert site.kin.item("A1", "notes").input == "Late\nThe pilot came late"

    user.choose("notes.csv", NOTES.replace("A1", "A3"))
    expect(user.field("Id")).to_have_value("")
    user.button("Load").click()
    expect(user.at("#question")).to_contain_text("notes is already loaded")
    user.button("Add to it").click()
    expect(user.at("#stored")).to_contain_text("3 items · under life, tools")

    user.choose("Trees.csv", TREES)
    expect(user.select("Kind")).to_have_value("ontology")
    expect(user.field("Name")).to_have_value("trees")
    expect(roles(user)).to_have_text(["children", "parents"])
    for answer in ("Cancel", "Replace it"):
        assert site.kin.info("trees")["concepts"] == 2
        user.button("Load").click()
        expect(user.at("#question")).to_contain_text("loses its 2 concepts")
        user.button(answer).click()
    expect(user.at("#stored li").filter(has_text="trees")).to_contain_text("3 concepts")

    user.choose("life.csv", "ref,text\n1,a dog")
    expect(user.select("Kind")).to_have_value("collection")
    user.button("Load").click()
    expect(user.at("#load")).to_contain_text("The ontology life has this name")
    user.field("Name").fill("notes")
    user.button("Load").click()
    expect(user.at("#question")).to_contain_text("loses its 3 items")


def test_every_load_option_has_a_control(user, site):
    schemas = site.service.client.get("/openapi.json").json()["components"]["schemas"]
    user.visit("datasets")
    for kind in ("ontology", "collection", "corpus"):
        user.select("Kind").select_option(kind)
        names = user.at("#options [name]").evaluate_all("(all) => all.map((one) => one.name)")
        # A file, a name, a question, a button, and polling.
        apart = {"files", "name", "replace", "dry_run", "wait"}
        assert set(names) == set(schemas[f"{kind.title()}Upload"]["properties"]) - apart


def test_a_refused_file_is_fixed_on_disk_and_loads_while_the_user_is_away(user, tmp_path):
    file = tmp_path / "jottings.csv"
    file.write_text("one,two\nA pilot flew by,A cook sat down\n")
    user.visit("datasets", kind="collection")
    user.at("#drop-zone input").set_input_files(file)
    problem = user.at("#preview .error")
    expect(problem).to_contain_text("jottings.csv: which column holds the texts?")
    problem.get_by_role("button", name="Text").click()
    expect(user.field("Text")).to_be_focused()
    user.field("Ontology").select_option("life")
    expect(problem).to_be_visible()

    file.write_text("text,two\nA pilot flew by,A cook sat down\n")
    os.utime(file, (1, 1))
    user.button("Load").click()
    expect(user.at("#load")).to_contain_text("jottings.csv has changed since you chose it")
    user.at("#drop-zone input").set_input_files(file)
    expect(roles(user)).to_have_text(["text", "kept"])
    with user.slow_jobs():
        user.button("Load").click()
        expect(user.at("#load")).to_contain_text("Still busy")
        user.page.locator("nav").get_by_role("link", name="Search").click()
    expect(user.select("Collection")).to_contain_text("jottings")
    user.open("Datasets")
    expect(user.at("#load")).to_contain_text("Stored as jottings")
    expect(user.at("#stored")).to_contain_text("1 item · under life")


def test_a_drop_can_be_forced_and_clears_what_came_of_the_dataset(user, site):
    name = "a" * 60
    load(site.kin, name, "cup>top")
    site.kin.load_collection(items=["a cup"], name="upon", ontology=name)
    user.visit("search", collection="upon", query="cup")
    expect(user.at("#hits")).to_contain_text("a cup")
    user.open("Datasets")
    user.check_view()
    box = user.button(f"Drop {name}").bounding_box()
    assert box["x"] + box["width"] <= site.screen["width"]
    user.button(f"Drop {name}").click()
    user.button("Drop").click()
    expect(user.at("#question")).to_contain_text("upon")
    user.check_view()
    user.button("Force").click()
    expect(user.button(f"Drop {name}")).to_have_count(0)
    user.button("Drop upon").click()
    user.button("Drop").click()
    expect(user.button("Drop upon")).to_have_count(0)
    user.open("Search")
    expect(user.field("Query")).to_have_value("cup")
    expect(user.at("#hits")).not_to_contain_text("a cup")
    expect(user.at("#problem")).to_be_hidden()


def test_with_a_token_a_dropped_file_is_reported_before_it_is_stored(guarded_user, guarded):
    user, page = guarded_user, guarded_user.page
    page.goto(f"{guarded.url}/#/datasets")
    for token in ("wrong", "open sesame"):
        expect(user.at("#refused")).to_be_visible(visible=token != "wrong")
        user.field("Token").fill(token)
        page.keyboard.press("Enter")
    expect(user.at("#stored")).to_contain_text("things")
    files = page.evaluate_handle(
        """(text) => {
        const dragged = new DataTransfer();
        dragged.items.add(new File([text], "My Trees.csv"));
        return dragged;
    }""",
        TREES,
    )
    page.dispatch_event("#drop-zone", "drop", {"dataTransfer": files})
    expect(user.at(".figures div").first).to_have_text("concepts3")
    expect(user.field("Name")).to_have_value("my-trees")
    assert guarded.post("info", name="my-trees").status_code == 404


JOBS = "title,year\nthe cook,2020\na pilot,2021\nzorbly,2022\n=dog,2023\n,2024\nzorbly,2025\n"


def start_match(user, content, target):
    user.visit("match")
    user.choose("staff.csv", content)
    expect(user.field("Compare title")).to_be_checked()
    user.select("Match it to").select_option(target)
    user.wait()


def downloaded(user, ending):
    user.field("Format").select_option(ending)
    with user.page.expect_download() as download:
        user.button("Download").click()
    assert download.value.suggested_filename == f"staff-matched{ending}"
    with open_table(download.value.path(), header=True) as table:
        return [dict(zip(table.columns, row.cells, strict=True)) for row in table]


def test_a_table_is_matched_reviewed_by_keyboard_and_downloaded(user, hostile):
    keys, row = user.page.keyboard, user.at("#row-text")
    start_match(user, f"{JOBS}{hostile.replace(chr(34), '')},2026", "life")
    user.check_view()
    user.button("Match").click()
    expect(row).to_have_text("zorbly")
    expect(user.at("#queue")).to_be_focused()
    keys.press("/")
    keys.type("pers")
    expect(user.at("#other button").first).to_have_text("person")
    keys.press("Enter")
    expect(user.at("#checked")).to_have_text("2 of 7 checked")

    def review(text, key):
        user.at("#queue [role=option]").filter(has_text=text).click()
        expect(row).to_have_text(text)
        keys.press(key)

    review("a pilot", "0")
    review("the cook", "0")
    keys.press("u")
    expect(row).to_have_text("the cook")
    expect(user.at("#rivals button").first).to_contain_text(re.compile(r"cook.*cook.*\d+%"))
    keys.press("Enter")
    expect(user.at("#checked")).to_have_text("4 of 7 checked")
    user.check_view()

    user.page.reload()
    expect(user.at("#checked")).to_have_text("4 of 7 checked")
    rows = downloaded(user, ".xlsx")
    assert [row["year"] for row in rows] == list(map(str, range(2020, 2027)))
    assert [row["match_id"] for row in rows[:6]] == ["cook", "", "person", "dog", "", "person"]
    assert [row["confidence"] == "1" for row in rows[:4]] == [True, True, True, False]
    assert rows[3]["title"] == "=dog"

    user.button("Close").click()
    start_match(user, "title\nchief zorbly\na pilot", "life")
    expect(user.at("#match-examples")).to_contain_text("3 decisions")
    user.button("Match").click()
    expect(row).to_have_text("chief zorbly")
    expect(user.at("#rivals button").first).to_contain_text(re.compile('person.*example "zorbly"'))
    assert [row["match_id"] for row in downloaded(user, ".csv")] == ["person", ""]


def test_the_target_may_be_a_collections_column_or_another_table(user):
    start_match(user, "title\nthe pilot landed", "reports")
    user.unfold("Options")
    user.field("Vote").select_option("year")
    user.button("Add a filter").click()
    user.select("Column").select_option("year")
    user.select("Comparison").select_option("!=")
    user.field("Value").fill("2021")
    user.field("Value").press("Enter")
    expect(user.at("#rivals strong").first).to_have_text("2024")

    user.button("Change").click()
    user.select("Match it to").select_option("another table")
    file = {"name": "b.csv", "mimeType": "text/csv", "buffer": b"no,text\nA,a dog\nB,a pilot"}
    user.at("#match-items [type=file]").set_input_files(file)
    user.select("Id of the other table").select_option("no")
    user.field("Ontology").select_option("life")
    user.field("One to one").check()
    user.button("Match").click()
    expect(user.at("#rivals button").first).to_contain_text("a pilot B")


def test_ten_thousand_rows_run_as_a_job_and_only_a_few_are_ever_in_the_page(user):
    texts = [f"{('cook', 'pilot', 'dog')[number % 3]} {number}" for number in range(10_000)]
    start_match(user, "\n".join(["title", *texts]), "life")
    with user.slow_jobs():
        user.button("Match").click()
        expect(user.at("#match-progress")).to_contain_text("Still busy")
        with user.page.expect_response(lambda response: response.request.method == "DELETE"):
            user.button("Cancel").click()
    expect(user.at("#match-progress")).to_be_empty()
    expect(user.at("#review")).to_be_hidden()
    with user.slow_jobs():
        user.button("Match").click()
        expect(user.at("#match-progress")).to_contain_text("Still busy")
        user.page.reload()
    expect(user.at("#checked")).to_have_text("0 of 10,000 checked")
    for key in ("Enter", "1", "End", "Enter"):
        user.page.keyboard.press(key)
    expect(user.at("#checked")).to_have_text("3 of 10,000 checked")
    last = user.at("#queue [aria-selected=true]")
    expect(last).to_have_attribute("aria-posinset", "10000")
    expect(last).to_contain_text("checked")
    assert user.at("#review *").count() < 300
