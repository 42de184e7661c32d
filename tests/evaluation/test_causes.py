import pytest
from wikis import write_dump, write_sitelinks

import graphtrans
from graphtrans.evaluation.cases import study
from graphtrans.evaluation.failures import Cause
from graphtrans.methods.candidates import Candidate


@pytest.fixture(scope="module")
def workspace(demo):
    with graphtrans.open(demo) as opened:
        yield opened


@pytest.mark.parametrize(
    ("word", "expected", "method", "cause", "broken"),
    [
        ("enige", "only", "links", Cause.NEVER_LINKED, ("enige", "no nl article")),
        ("rood", "red", "paths", Cause.NEVER_LINKED, ("rood", "no nl article")),
        ("sloot", "ditch", "paths", Cause.NO_INTERWIKI, ("Sloot", "Ditch")),
        ("aap", "monkey", "paths", Cause.CUT_DIFFERENTLY, ("Apen", "Monkey")),
        ("officieel", "officially", "links", Cause.NEVER_CALLED, ("Official language", "officially")),
        ("fiets", "bike", "paths", Cause.NEVER_CALLED, ("Bicycle", "bike")),
        ("soort", "kind", "links", Cause.OTHER_SENSE, ("soort", "no nl article")),
        ("bank", "couch", "links", Cause.OTHER_SENSE, ("bank", "Bank (meubel)")),
        ("slaap", "temple", "paths", Cause.OTHER_SENSE, ("slaap", "Slaap (anatomie)")),
        ("honden", "dogs", "paths", Cause.WRONG_FORM, ("Dog", "dogs")),
        ("uitwaaien", "air", "map", Cause.NO_VECTOR, ("uitwaaien", "vectors")),
        ("banaan", "plantain", "neighbours", Cause.NO_VECTOR, ("vectors", "plantain")),
        ("banaan", "only", "neighbours", Cause.FAR_VECTORS, ("similar words", "only")),
    ],
)
def test_the_step_that_failed(workspace, word, expected, method, cause, broken):
    failure = workspace.explain(word, expected, source="nl", target="en", method=method).failure
    assert (failure.cause, tuple(stop.text for stop in failure.broken)) == (cause, broken)


def test_a_right_answer_has_no_failure(workspace):
    assert workspace.explain("Slaap", "Sleep", source="nl", target="en").failure is None


def test_a_word_below_the_first_was_outranked(workspace):
    options = {"source": "nl", "target": "en", "method": "neighbours"}
    third = workspace.translate("banaan", **options)[2].target
    failure = workspace.explain("banaan", third, **options).failure
    assert failure.cause is Cause.OUTRANKED
    assert "place 3" in failure.detail


def test_pivots(workspace):
    options = {"source": "de", "target": "hu", "method": "pivot"}
    first, second = (row.target for row in workspace.translate("Ufer", **options)[:2])
    failure = workspace.explain("Ufer", second, **options).failure
    assert (failure.cause, [stop.text for stop in failure.broken]) == (Cause.AMBIGUOUS_PIVOT, ["bank", first])
    assert workspace.explain("Dose", "tud", **options).failure.cause is Cause.AMBIGUOUS_PIVOT
    assert workspace.explain("Dose", "majom", **options).failure.cause is Cause.NO_PIVOT


@pytest.mark.parametrize("method", ["auto", "links", "paths", "neighbours", "map"])
def test_evaluate_gives_each_miss_the_cause_that_explain_gives(workspace, demo, method):
    options = {"source": "nl", "target": "en"}
    result = workspace.evaluate(demo / "files" / "gold-nl-en.tsv", methods=[method], **options)
    figure = result.figure(method)
    assert sum(count.words for count in result.causes) == round(figure.words * (1 - figure.hit_at_1)) > 0
    for missed in result.failures[:12]:
        assert (
            workspace.explain(missed.source, missed.expected, method=method, **options).failure.cause
            is missed.cause
        )


def test_names_that_are_too_weak_and_the_thesis_s_steps(tmp_path):
    names = " ".join(f"[[Cat|name{n}]] [[Cat|name{n}]]" for n in range(12))
    write_dump(
        tmp_path / "in/nl.xml",
        "nl",
        {
            "P": "[[Kat]] [[Uil]] [[Sloot]] [[Vis]] en rood",
            "Q": "[[Bank (geld)|bank]] " * 2 + "[[Bank (meubel)|bank]]",
            "Hond": "Blaft.",
        },
    )
    write_dump(
        tmp_path / "in/en.xml", "en", {"P": f"{names} [[Cat|puss]] [[Dog]] [[Fish]] [[Bank]] [[Couch]]"}
    )
    pairs = {"Kat": "Cat", "Uil": "Owl", "Hond": "Dog", "Vis": "Fish", "Bank (geld)": "Bank"}
    write_sitelinks(tmp_path / "in/links.sql", *({"nl": nl, "en": en} for nl, en in pairs.items()))
    gold = [
        ("kat", "puss"),
        ("uil", "owl"),
        ("hond", "dog"),
        ("sloot", "ditch"),
        ("rood", "red"),
        ("vis", "fish"),
        ("bank", "couch"),
    ]
    with graphtrans.open(tmp_path / "w") as own:
        own.load([tmp_path / "in"])
        result = own.evaluate(gold, source="nl", target="en", methods=["links"])
    assert {row.source: row.cause for row in result.failures} == {
        "kat": Cause.OUTRANKED,
        "uil": Cause.NEVER_CALLED,
        "hond": Cause.NEVER_LINKED,
        "sloot": Cause.NO_INTERWIKI,
        "rood": Cause.NEVER_LINKED,
        "bank": Cause.NO_INTERWIKI,
    }
    assert tuple(vars(result.steps[-1]).values()) == ("all", 7, 2, 1, 1, 3, 1)


@pytest.mark.parametrize(("place", "cause"), [(10, Cause.OUTRANKED), (11, Cause.NEVER_LINKED)])
def test_a_guess_far_down_the_list_does_not_hide_the_missing_link(workspace, place, cause):
    guesses = [Candidate(word, word, 1 / n) for n, word in enumerate([*"abcdefghij"[: place - 1], "red"], 1)]
    [case] = study(workspace.pair("nl", "en"), "auto", {"rood": guesses}, {"rood": ["red"]})
    assert case.failure.cause is cause
    assert "never as a link" in case.failure.detail
