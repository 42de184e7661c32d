import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from graphtrans.cli.main import main

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """CI has Neo4j, a browser and the shared data, so there a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real sample data, ../shared/data, is absent")
    return folder


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The demo's workspace, for tests that only read."""
    from graphtrans.api.demo import build_demo
    from graphtrans.api.handle import Handle

    folder = tmp_path_factory.mktemp("demo") / "workspace"
    if built := os.environ.get("GRAPHTRANS_TEST_DEMO"):  # saves time when running a few tests again and again
        shutil.copytree(built, folder, ignore=shutil.ignore_patterns("*.lock"))
    with Handle(folder) as handle:
        build_demo(handle)
    return handle.path


@pytest.fixture
def demo_copy(demo, tmp_path):
    return shutil.copytree(demo, tmp_path / "demo", ignore=shutil.ignore_patterns("*.lock"))


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def rows(self):
        """The TSV on stdout, without its header."""
        return [line.split("\t") for line in self.out.splitlines()[1:]]


@pytest.fixture
def cli(capsys, tmp_path):
    """Runs the command line in this process, by default on an empty workspace."""

    def run(*arguments, workspace=tmp_path / "workspace"):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main(["--workspace", str(workspace), *map(str, arguments)])
        return Outcome(stopped.value.code or 0, *capsys.readouterr())

    return run
