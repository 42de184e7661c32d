"""docker-compose.yml as Compose itself reads it. No container is run."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from graphtrans.graph.neo4j_java import VERSION


def config(**variables):
    program = shutil.which("docker-compose") or pytest.skip("docker-compose is not on PATH")
    command = [program, "--file", Path(__file__).parents[2] / "docker-compose.yml", "config"]
    environment = {name: value for name, value in os.environ.items() if "NEO4J" not in name} | variables
    return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", timeout=120)


def test_it_wants_a_password():
    outcome = config()
    assert (outcome.returncode != 0, "set NEO4J_PASSWORD" in outcome.stderr) == (True, True)


def test_it_is_private_and_its_settings_exist(server):
    text = config(NEO4J_PASSWORD="for-this-test").stdout
    assert f"image: neo4j:{VERSION}" in text
    assert "NEO4J_AUTH: neo4j/for-this-test" in text
    assert text.count("127.0.0.1") == 2
    found = re.findall(r"NEO4J_([a-z_]+): ['\"]?(\w+)", text)
    settings = {name.replace("_", ".").replace("..", "_"): value for name, value in found}
    assert settings["dbms.usage_report.enabled"] == settings["client.allow_telemetry"] == "false"
    assert set(settings) <= {name for [name] in server.run("SHOW SETTINGS YIELD name")}
