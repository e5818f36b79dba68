"""A real MediaWiki on loopback: Debian's package, with SQLite, under PHP's own web server.

    apt-get install --no-install-recommends mediawiki php-cli php-sqlite3

That brings Apache too, which is not used. A /usr/sbin/policy-rc.d that exits with 101 keeps it
from starting. MEDIAWIKI_FOLDER names a MediaWiki that is unpacked elsewhere.
"""

import os
import re
import secrets
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.servers.service import eventually

PAGES = {
    **{f"Violin {n}": f"A violin is played with a bow in orchestra {n}." for n in range(12)},
    **{f"Cello {n}": f"A cello is played with a bow and a spike {n}." for n in range(5)},
    "Salt & pepper": "Add salt & pepper to the ice cream.",
    "Dairy": "Pour the cream over the ice.",
}


@pytest.fixture(scope="session")
def mediawiki(tmp_path_factory):
    """The URL of a wiki that holds `PAGES`."""
    code = Path(os.environ.get("MEDIAWIKI_FOLDER", "/usr/share/mediawiki"))
    if not (code / "api.php").exists() or not shutil.which("php"):
        pytest.skip("MediaWiki is not installed (Debian: mediawiki php-cli php-sqlite3)")
    folder = tmp_path_factory.mktemp("mediawiki")
    settings = _install(code, folder)
    log = folder / "server.log"
    with log.open("w") as output:
        server = subprocess.Popen(
            ["php", "-S", "127.0.0.1:0", "-t", code],
            env=os.environ | {"MW_CONFIG_FILE": str(settings)},
            stdout=output,
            stderr=output,
        )
    try:
        yield eventually(lambda: re.search(r"http://127\.0\.0\.1:\d+(?=\))", log.read_text()))[0]
    finally:
        server.terminate()
        server.wait()


def _install(code, folder):
    def script(name, *arguments):
        command = ["php", code / "maintenance" / f"{name}.php", *arguments]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    script(
        "install",
        *("--dbtype", "sqlite", "--dbpath", folder, "--confpath", folder, "--scriptpath", ""),
        *("--server", "http://127.0.0.1", "--pass", secrets.token_hex(12), "Test", "Admin"),
    )
    settings = folder / "LocalSettings.php"
    with settings.open("a") as file:
        file.write("$wgPingback = false;\n$wgCacheDirectory = __DIR__ . '/cache';\n")
    for title, text in PAGES.items():
        (folder / f"{title}.txt").write_text(text)
    script("importTextFiles", "--conf", settings, *sorted(folder.glob("*.txt")))
    script("rebuildtextindex", "--conf", settings)
    return settings
