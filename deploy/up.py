"""Start Neo4j and the service with Docker Compose. Needs only Python's standard library."""

import os
import re
import secrets
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SECRETS = ("NEO4J_PASSWORD", "SEMKIN_TOKEN")


def add_secrets(path: Path) -> None:
    """Give each missing secret a random value. The rest stay: Neo4j keeps its first password."""
    with os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT, 0o600), "r+", encoding="utf-8") as file:
        text = file.read()
        if text and not text.endswith("\n"):
            file.write("\n")
        for name in SECRETS:
            if not re.search(rf"^[ \t]*(export +)?{name} *=[ \t]*\S", text, re.MULTILINE):
                file.write(f"{name}={secrets.token_hex(24)}\n")


def main() -> int:
    if not shutil.which("docker"):
        sys.exit("This needs Docker with Compose. Without it, `make neo4j` starts a trial server.")
    add_secrets(ROOT / ".env")
    # Compose would prefer the shell's values, such as those of a server from `make neo4j`.
    environment = {name: value for name, value in os.environ.items() if name not in SECRETS}
    command = ["docker", "compose", "up", "--build", "--detach", "--wait", "api"]
    status = subprocess.run(command, cwd=ROOT, env=environment, check=False).returncode
    if status == 0:
        print("Semkin:        http://localhost:8000/         SEMKIN_TOKEN is in .env")
        print("Neo4j Browser: http://localhost:7474/browser/ user neo4j, NEO4J_PASSWORD in .env")
    return status


if __name__ == "__main__":
    sys.exit(main())
