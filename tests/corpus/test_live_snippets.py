"""Snippets from a real MediaWiki, and from a stand-in for SearXNG and for failures."""

import json
import re
import time
from email.utils import formatdate

import pytest

from semkin.api import Semkin
from semkin.engine.errors import InputError, LimitError
from semkin.loaders.snippets import open_source, services, web
from semkin.loaders.snippets.web import SearchError
from tests.corpus.samples import PAPER
from tests.servers.mediawiki import mediawiki  # noqa: F401
from tests.servers.searches import stand_in  # noqa: F401

# ruff: noqa: F811

HIT = {"title": "Cat", "snippet": 'a <span class="searchmatch">cat</span> &lt;b&gt;'}
FOUND = (200, {}, {"query": {"search": [HIT]}})


@pytest.fixture
def waits(monkeypatch):
    """The pauses between attempts, which are not taken."""
    asked, wait = [], web._wait
    monkeypatch.setattr(web, "_wait", lambda state: asked.append(wait(state)) or 0)
    return asked


@pytest.mark.parametrize("path", ["", "/api.php", "/index.php/Main_Page"])
def test_a_wiki_is_found_and_paged(mediawiki, tmp_path, monkeypatch, path):
    monkeypatch.setattr(services, "_MOST_A_WIKI_PAGE", 5)
    source = open_source(mediawiki + path, tmp_path)
    found = source.search("violin", 100)
    assert len(set(found)) == 12
    page = f"{mediawiki}/index.php?title=Violin_3"
    assert ("A violin is played with a bow in orchestra 3.", page) in found
    assert source.search("violin", 7) == found[:7]


def test_a_wiki_is_asked_for_a_phrase_and_its_markup_is_removed(mediawiki, tmp_path):
    source = open_source(mediawiki, tmp_path)
    [(text, page)] = source.search("ice cream", 10)
    assert text == "Add salt & pepper to the ice cream."
    assert page.endswith("title=Salt_%26_pepper")
    assert source.search("qwzx", 10) == []
    assert len(source.search("-cello", 10)) == 5


def test_commands_on_a_wiki(mediawiki, cli, tmp_path):
    live = ("--snippets-from", mediawiki, "-m", "association")
    result = json.loads(cli("compare", "violin", "cello", *live, "--explain", "--json").out)
    assert 0 < result["score"] < 1
    assert {row["feature"]: row["support"] for row in result["evidence"]["features"]}["bow"] == 17
    (tmp_path / "pairs.csv").write_text("a,b\ncello,violin\ncello,qwzx\n")
    rows = cli("score", tmp_path / "pairs.csv", *live).out.splitlines()
    assert rows[1:] == [f"cello,violin,{result['score']:.6f},", "cello,qwzx,0.000000,qwzx"]
    assert json.loads(cli("list", "--json").out) == []

    (tmp_path / "terms.txt").write_text("cello\n\nqwzx\n")
    load = ("load", "corpus", "violin", "--terms-from", tmp_path / "terms.txt", *live[:2])
    loaded = cli(*load, "--name", "strings")
    assert "17 snippets" in loaded.out
    assert "Nothing was found for 'qwzx'" in loaded.err
    assert cli(*load, "--name", "strings", "--append").out.startswith("Added 0 ")
    stored = cli("compare", "violin", "cello", "--corpus", "strings", *live[2:])
    assert stored.out == f"{result['score']:.4f}\n"


def test_the_papers_example_through_searxng_and_again_with_no_network(local, stand_in):
    stand_in.texts = PAPER
    options = {"snippets_from": stand_in.url, "min_support": 3}
    assert round(local.compare("1", "2", "association", **options).score, 4) == 0.5218
    assert [p["pageno"] for _, p in stand_in.requests if p.get("q") == "1"] == ["1", "2", "3"]
    stand_in.requests.clear()
    assert round(Semkin().compare("2", "1", "association", **options).score, 4) == 0.5218
    assert Semkin().compare("2", "1", "jaccard", snippets_from=stand_in.url).score == 2 / 7
    assert stand_in.requests == []


def test_no_query_changes_anothers_score(local, stand_in, tmp_path):
    stand_in.texts = PAPER
    options = {"measure": "association", "snippets_from": stand_in.url, "snippets": 2}
    alone = Semkin(tmp_path / "other").compare("1", "2", **options).score
    assert local.score(["9", "3", "1"], ["4", "10", "2"], **options)[2] == alone > 0


def test_a_result_that_lacks_its_term_still_counts_for_it(local, stand_in):
    for text in ("cats purr loudly", "engines purr"):
        stand_in.script.append((200, {}, {"query": {"search": [{"title": "T", "snippet": text}]}}))
    result = local.compare("cat", "engine", "association", snippets_from=f"{stand_in.url}/api.php")
    assert result.score == pytest.approx(0.25 / (2.25 * 1.25) ** 0.5)


def test_a_busy_service_is_asked_again_when_it_says(stand_in, tmp_path, waits, monkeypatch):
    monkeypatch.setenv("SEMKIN_CONTACT", "ops@example.org")
    until = int(time.time()) + 100
    monkeypatch.setattr(time, "time", lambda: until - 100)
    stand_in.script = [
        (429, {"Retry-After": "7"}, ""),
        (200, {"Retry-After": "3"}, {"error": {"code": "maxlag"}}),
        (503, {"Retry-After": formatdate(until, usegmt=True)}, ""),
        FOUND,
    ]
    [(text, _)] = open_source(stand_in.url, tmp_path).search("cat", 5)
    assert text == "a cat <b>"
    assert waits == [7, 3, 100]
    assert re.match(r"Semkin/\d[\d.]+ \(ops@example.org\) ", stand_in.headers["User-Agent"])
    assert stand_in.headers["Accept-Language"]


ONE_RESULT = (200, {}, {"results": [{"url": "u", "content": "cat"}]})
NO_ENGINES = (200, {}, {"results": [], "unresponsive_engines": [["brave", "CAPTCHA"]]})


@pytest.mark.parametrize(
    ("path", "script", "message"),
    [
        ("/api.php", [(429, {}, "")] * 4, r"refused 4 in a row \(HTTP 429\)"),
        ("/search", [(429, {}, "")] * 4, "four JSON requests an hour.*pass_ip"),
        ("", [(403, {}, "")] * 3, "set SEMKIN_CONTACT"),
        ("", [(404, {}, "")] * 2 + [(403, {}, "")], "search.formats"),
        ("/api.php", ["silence"] * 4, "no answer in"),
        ("/api.php", [(429, {"Retry-After": "86400"}, "")], "pause of 86,400 seconds"),
        ("/api.php", [(200, {}, {"error": {"code": "readapidenied"}})], "refused.*readapidenied"),
        ("/api.php", [(200, {}, "<html>Log in</html>")], "No search results came"),
        ("/api.php", [(200, {}, {"query": {"search": [7]}})], "form that is not known"),
        ("/api.php", [(301, {"Location": "/new/api.php?x=1"}, "")], "moved to /new/api.php\\."),
        ("/api.php", [(200, {}, "x" * (33 << 20))], "endless"),
        ("/search", [(403, {}, "")], "search.formats"),
        ("/search", [NO_ENGINES], "engines did not answer.*CAPTCHA"),
        ("/search", [ONE_RESULT, *[(500, {}, "")] * 4], "HTTP 500"),
        ("/search", [ONE_RESULT, NO_ENGINES], "engines did not answer"),
        ("/nothing", [], "api.php: HTTP 404"),
    ],
    ids=range(16),
)
def test_a_failed_search_is_an_error_and_is_not_kept(
    local, stand_in, waits, monkeypatch, path, script, message
):
    monkeypatch.setattr(web, "TIMEOUT_SECONDS", 0.1 if "silence" in script else 300)
    stand_in.script = list(script)
    with pytest.raises(SearchError, match=message):
        local.compare("cat", "dog", "association", snippets_from=stand_in.url + path)
    assert not list((local.store.folder / "cache").rglob("*.json"))


def test_searxng_commands_are_not_obeyed_and_a_repeated_page_ends_the_search(stand_in, tmp_path):
    stand_in.script = [ONE_RESULT] * 3
    source = open_source(f"{stand_in.url}/search", tmp_path)
    assert source.search('!!g "cat" :de <3', 9) == [("cat", "u")]
    assert [parameters["q"] for _, parameters in stand_in.requests] == ['"g cat de 3"'] * 2


def test_an_engine_that_is_always_down_does_not_fail_the_search(stand_in, tmp_path):
    stand_in.script = [(200, {}, NO_ENGINES[2] | ONE_RESULT[2]), NO_ENGINES]
    assert open_source(f"{stand_in.url}/search", tmp_path).search("cat", 9) == [("cat", "u")]


def test_a_damaged_cache_is_fetched_again(stand_in, tmp_path):
    stand_in.texts = PAPER
    source = open_source(stand_in.url, tmp_path)
    found = source.search("2", 9)
    [file] = tmp_path.rglob("*.json")
    file.write_text('{"snip')
    assert source.search("2", 9) == found


def test_mistakes_send_nothing(local, stand_in):
    address = stand_in.url.removeprefix("http://")
    for url in (address, f"ftp://{address}", f"http://me:secret@{address}", f"{stand_in.url}x"):
        with pytest.raises(InputError, match="takes the address") as raised:
            local.compare("a", "b", "association", snippets_from=url)
        assert "secret" not in str(raised.value)
    with pytest.raises(LimitError, match="up to 300 characters"):
        local.compare("a " * 200, "b", "association", snippets_from=stand_in.url)
    with pytest.raises(InputError, match="whole corpus"):
        local.compare("a", "b", "cooccurrence", snippets_from=stand_in.url)
    with pytest.raises(InputError, match="terms to search for"):
        local.load_corpus(snippets_from=stand_in.url, name="c")
    assert stand_in.requests == []
