"""Neo4j Browser: its queries, the link that `browse` makes, and the page itself in headless Chromium."""

import shutil
from urllib.parse import parse_qs, urlsplit

import pytest

from graphtrans.api.browse import browse
from graphtrans.api.neo4j import neo4j_connect
from graphtrans.graph.browser import browser_queries

CHROMIUM = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
FILE = """([name, bytes]) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
}"""


@pytest.mark.parametrize("name", browser_queries())
def test_each_query_finds_something_in_the_demo(on_neo4j, name):
    rows = on_neo4j.graph.read(browser_queries()[name], {}).rows
    assert any(None not in row.values() for row in rows)


@pytest.mark.parametrize(
    ("arguments", "title", "values"),
    [
        (["Slaap"], "A word's paths", '"nl:slaap" AS word, "" AS target'),
        (["bank", "--from", "German", "--to", "en"], "A word's paths", '"de:bank" AS word, "en" AS target'),
        (["konzervdoboz"], "A word in the dictionaries", '"hu:konzervdoboz" AS word, "" AS target'),
    ],
)
def test_the_link_holds_the_words_query(cli, on_neo4j, server, arguments, title, values):
    url = cli("browse", *arguments, "--no-open", workspace=on_neo4j.path).out.strip()
    [query] = parse_qs(urlsplit(url).query)["arg"]
    assert url.startswith(server.status.browser_url)
    assert query.startswith(f"// {title}\n")
    assert f"\nWITH {values}\n" in query
    assert on_neo4j.graph.read(query, {}).rows


def test_any_term_stays_text_in_the_query(cli, remote, handle, add_part):
    words = ["<script>", '"', "$x$", "'}) detach delete", "\\", "\\u0022 as word //", "a\\u005c", "\x07😴"]
    add_part(handle, "wikis", words)
    neo4j_connect(handle, remote.status.uri)
    for word in words:
        [row] = handle.graph.read(browse(handle, word).query, {}).rows
        assert row["s"]["text"] == word

    assert browse(handle).url.startswith("http://127.0.0.1:7474/browser/?")
    assert browse(handle, browser_url="https://example.org:1").url.startswith(
        "https://example.org:1/browser/?"
    )
    assert cli("browse", "--no-open", "--browser-url", "javascript:1").status == 2
    assert "no term 'nothing'" in cli("browse", "nothing", "--no-open").err


@pytest.fixture
def page(server):
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or pytest.skip("chromium is not on PATH")
    ours = server.status.browser_url.removesuffix("browser/")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program, args=CHROMIUM).new_page()
        page.set_default_timeout(120_000)
        page.route(
            "**/*", lambda route: route.continue_() if route.request.url.startswith(ours) else route.abort()
        )
        yield page


def test_browser_logs_in_and_draws_a_words_paths(on_neo4j, page):
    link = browse(on_neo4j, "slaap", target="en")
    page.goto(link.url)
    page.get_by_test_id("password").fill(link.server.password_file.read_text(encoding="utf-8").strip())
    page.get_by_test_id("connect").click()
    page.get_by_text("You are connected as user").first.wait_for()
    page.get_by_test_id("editor-Run").click()
    page.locator("g.node").first.wait_for()
    captions = {text.strip() for text in page.locator("g.node").all_text_contents()}
    assert {"slaap", "Slaap (rust)", "Sleep", "sleep", "temple"} <= captions

    for file in (link.style, link.favourites):
        transfer = page.evaluate_handle(FILE, [file.name, list(file.read_bytes())])
        page.get_by_test_id("main").dispatch_event("drop", {"dataTransfer": transfer})
    page.locator("g.node circle[fill='#BFDDF5']").first.wait_for(state="attached")
    page.get_by_test_id("navigationFavorites").click()
    page.get_by_text("graphtrans", exact=True).first.click()
    titles = [text.partition("\n")[0].removeprefix("// ") for text in browser_queries().values()]
    assert [page.get_by_text(title, exact=True).count() for title in titles] == [1] * len(titles)
