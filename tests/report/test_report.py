import graphtrans
from graphtrans.api.triangulate import triangulate


def words_shown(page):
    return page.locator(".failure:visible > summary > b").all_text_contents()


def test_the_report_is_whole_and_its_search_works(demo, tmp_path, visit):
    report, methods = tmp_path / "report.html", ["paths", "auto", "neighbours"]
    with graphtrans.open(demo) as workspace:
        gold = demo / "files" / "gold-nl-en.tsv"
        result = workspace.evaluate(gold, source="nl", target="en", methods=methods, report=report)
    page = visit(report)
    charts = page.locator(".cards svg").evaluate_all("all => all.map(chart => chart.ariaLabel)")
    assert [label.split()[-2:] for label in charts] == [
        ["95%", "interval"], ["frequency", "band"], ["against", "coverage"], ["the", "score"],
        ["3", "neighbours"], ["10", "neighbours"], ["100", "neighbours"],
    ]  # fmt: skip
    counts = [int(count) for count in page.locator(".cause .count").all_text_contents()]
    assert sum(counts) == page.locator(".failure svg").count() == len(result.missed)
    at_first = words_shown(page)
    for typed, words in {
        "MONKÉY": ["aap"],
        "no interwiki": ["sloot", "dijk", "stroopwafel"],
        "qqq": [],
    }.items():
        page.fill("#search", typed)
        assert words_shown(page) == words
        assert page.locator(".failure svg:visible").count() == len(words)
        assert page.text_content("#found") == f"{len(words)} found"
    page.fill("#search", "")
    assert words_shown(page) == at_first


def test_a_triangulated_dictionary_has_a_report_in_which_terms_stay_text(hostile, tmp_path, visit):
    workspace, terms = hostile
    options = {"source": "de", "target": "hu"}
    pairs = [(row.source, row.target, row.score) for row in triangulate(workspace, **options)]
    best = {word: max((row for row in pairs if row[0] == word), key=lambda row: row[2])[1] for word in terms}
    gold = [(word, word if best[word] != word else "猫 кот γάτα") for word in terms]
    result = workspace.evaluate(gold, pairs=pairs, report=tmp_path / "report.html", **options)
    assert [(count.cause, count.words) for count in result.causes] == [("an ambiguous pivot", len(terms))]
    page = visit(tmp_path / "report.html")
    assert page.get_by_label("Precision against recall").count() == page.locator("script").count() == 1
    for word in terms:
        page.fill("#search", word)
        assert words_shown(page) == [word]
        assert word in page.locator(".failure:visible svg text").all_text_contents()
    assert "<script" not in result._repr_html_() + result.failures._repr_html_()
