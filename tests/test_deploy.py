"""The files behind `make up`. Starting the containers needs a Docker engine, and is not tried."""

import re
import stat

import yaml

from deploy.up import SECRETS, add_secrets
from tests.servers.neo4j import IMAGE
from tests.stores import ROOT


def values_in(path):
    return dict(line.split("=", 1) for line in path.read_text().splitlines())


def test_secrets_are_random_private_and_made_once(tmp_path):
    ours, theirs = tmp_path / "ours", tmp_path / "theirs"
    add_secrets(ours)
    add_secrets(theirs)
    first = values_in(ours)
    assert tuple(first) == SECRETS
    assert len({*first.values(), *values_in(theirs).values()}) == 4
    assert stat.S_IMODE(ours.stat().st_mode) == 0o600
    add_secrets(ours)
    assert values_in(ours) == first


def test_a_users_own_lines_are_kept(tmp_path):
    path = tmp_path / ".env"
    path.write_text("SEMKIN_TOKEN=\nOTHER=1\nNEO4J_PASSWORD=my own password")
    add_secrets(path)
    values = values_in(path)
    assert len(values.pop("SEMKIN_TOKEN")) >= 32
    assert values == {"OTHER": "1", "NEO4J_PASSWORD": "my own password"}


def test_compose_stays_on_loopback_with_the_tested_server_and_no_built_in_password():
    text = (ROOT / "docker-compose.yml").read_text()
    services = yaml.safe_load(text)["services"]
    ports = [port for service in services.values() for port in service.get("ports", [])]
    assert {port.split(":")[0] for port in ports} == {"127.0.0.1"}
    assert services["neo4j"]["image"] == IMAGE
    assert set(re.findall(r"\$\{NEO4J_PASSWORD(..)", text)) == {":?"}
