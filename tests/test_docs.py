"""Run the examples in the manual, page by page, and compare what they print.

A `console` block is commands and their output, where "..." stands for anything. A `pycon` block is
a doctest. A block with a title is a file that the page's commands read.
"""

import doctest
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r'^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def run(cli, command):
    """A plain Semkin command runs in this process, which saves its start-up."""
    words = shlex.shlex(command.replace("\\\n", " "), posix=True, punctuation_chars=True)
    words.whitespace_split = True
    program, *arguments = words
    if program == "semkin" and not {"|", ">", "<", "&&", ";"} & set(arguments):
        outcome = cli(*arguments)
        return outcome.code, outcome.out + outcome.err
    done = subprocess.run(command, shell=True, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if re.search("^```(console|pycon)", page.read_text(), re.MULTILINE)],
    ids=lambda page: page.name,
)
def test_examples_print_what_the_page_shows(
    page, cli, wordnet_home, tmp_path, monkeypatch, request
):
    text = page.read_text()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    if needed := re.match(r"<!-- data: (.*) -->", text):
        for name in needed[1].split():
            Path(Path(name).name).symlink_to(request.getfixturevalue("shared_data") / name)
    names = {}
    for language, title, body in BLOCK.findall(text):
        if title:
            Path(title).parent.mkdir(parents=True, exist_ok=True)
            Path(title).write_text(body)
        elif language == "console":
            for command, shown in COMMAND.findall(body):
                code, printed = run(cli, command)
                assert code == (2 if shown.startswith("Error:") else 0), f"{command}\n{printed}"
                is_shown = doctest.OutputChecker().check_output(shown or "...", printed, LOOSELY)
                assert is_shown, f"$ {command}\n{printed}"
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(body, names, page.name, None, 0)
            report = []
            results = doctest.DocTestRunner(optionflags=LOOSELY).run(
                test, None, report.append, False
            )
            assert not results.failed, "".join(report)
            names = test.globs


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!\w+:)([^)]+)", BLOCK.sub("", page.read_text())):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link
