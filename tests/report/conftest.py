import shutil

import pytest

import graphtrans

HOSTILE = ["<script>alert(1)</script>", 'say "x', "$x$", "'}) detach delete", "[bold]a\\b&amp;", "{{7*7}}"]


@pytest.fixture(scope="session")
def hostile(tmp_path_factory):
    """A workspace in which each awkward term is a source, a pivot and a target, and its terms."""
    folder = tmp_path_factory.mktemp("hostile")
    for name in ("de-en", "en-hu"):
        lines = [f"{one}\t{other}\n" for one in HOSTILE for other in (one, "猫 кот γάτα")]
        (folder / f"{name}.tsv").write_text(name.replace("-", "\t") + "\n" + "".join(lines), encoding="utf-8")
    with graphtrans.open(folder / "w") as workspace:
        workspace.load(sorted(folder.glob("*.tsv")))
        yield workspace, HOSTILE


@pytest.fixture(scope="module")
def visit():
    """Opens a file in Chromium. Any other request, a dialogue or a console message fails the tests."""
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or pytest.skip("chromium is not on PATH")
    problems = []

    def serve(route):
        if route.request.url.startswith("file:"):
            return route.continue_()
        problems.append(route.request.url)
        return route.abort()

    def go(path):
        page.goto(path.as_uri())
        assert problems == []
        return page

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program, args=["--host-resolver-rules=MAP * ~NOTFOUND"]
        )
        page = browser.new_context(offline=True).new_page()
        page.route("**/*", serve)
        for event in ("console", "pageerror", "dialog"):
            page.on(event, problems.append)
        yield go
    assert problems == []
