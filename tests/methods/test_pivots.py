import random
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import combinations

import pytest

from graphtrans.api.handle import Handle
from graphtrans.api.load import load, unload
from graphtrans.methods import direct, pivot
from graphtrans.methods.routes import pivot_languages, pivots_add_evidence


def loaded(folder, lists):
    """A workspace of word lists. A list's name gives its languages, and a row is `a b [pos [sense]]`."""
    for name, rows in lists.items():
        header = [*name.split("/")[-1].split(".")[0].split("-"), "pos", "sense"]
        cells = [header, *([*row.split(), "", ""][:4] for row in rows)]
        path = folder / "lists" / f"{name}.tsv"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join("\t".join(row) + "\n" for row in cells), encoding="utf-8")
    handle = Handle(folder / "workspace")
    load(handle, folder / "lists")
    return handle


@pytest.fixture(scope="module")
def lists(tmp_path_factory):
    words = {
        "en-de": [
            "can Dose noun",
            "can können verb",
            "tin Dose noun",
            "bank Ufer noun river",
            "bank Bank noun money",
            "guild Zunft",
            "house Haus noun building",
            "house Haus noun dynasty",
            "house Haus noun",
            "house Haus",
            "house Gebäude noun",
            "thing Ding",
        ],
        "en-hu": [
            "can konzerv noun",
            "can tud verb",
            "tin konzerv noun",
            "tin ón noun",
            "bank part noun river",
            "bank bank noun money",
            "guild céh noun",
            *(f"thing izé{number}" for number in range(1001)),
        ],
        "hu-ro": ["céh breaslă noun", "céh breslui verb"],
        "de-hu": ["Dose doboz noun", "Zunft céh noun"],
        "en-sh": ["house кућа noun", "house kuća noun", "house дом noun"],
    }
    with loaded(tmp_path_factory.mktemp("lists"), words) as handle:
        yield handle


def weights(handle, word, source, target, **options):
    found = pivot.propose(handle.pair(source, target, **options), [word]).get(word, [])
    return {c.spelling: (c.evidence["walk_forward"], c.evidence["walk_backward"]) for c in found}


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("dose", {"konzerv": (0.75, 1.0), "ón": (0.25, 1.0)}),  # no tud: the POS would change
        ("können", {"tud": (1.0, 1.0)}),
        ("ufer", {"part": (1.0, 1.0), "bank": (0.5, 0.5)}),  # the same sense counts double
        ("zunft", {"céh": (1.0, 1.0)}),  # an empty POS matches any, and the direct entry adds nothing
        ("ding", {}),  # its pivot is oversized
    ],
)
def test_weights_through_one_pivot(lists, word, expected):
    assert weights(lists, word, "de", "hu") == expected


def test_two_pivots_keep_the_pos_and_obey_via(lists):
    (found,) = pivot.propose(lists.pair("de", "ro"), ["zunft"])["zunft"]
    assert found.spelling == "breaslă"
    assert [path.get("pivot") or path["pivots"] for path in found.paths] == ["hu:céh", "en:guild > hu:céh"]
    assert weights(lists, "zunft", "de", "ro") == {"breaslă": (1.5, 1.5)}
    assert weights(lists, "zunft", "de", "ro", via=("hu",)) == {"breaslă": (1.0, 1.0)}
    assert weights(lists, "zunft", "de", "ro", via=("en",)) == {}


def test_the_published_baselines(lists):
    found = pivot.propose(lists.pair("de", "hu"), ["dose"])["dose"]
    assert [c.evidence["pivots"] for c in found] == [2, 1]
    assert [c.evidence["otic"] for c in found] == pytest.approx([1, 2 / 3])


def test_an_oversized_pivot_is_reported_and_keeps_its_own_entries(lists):
    assert any("en:thing" in note and "1,000" in note for note in lists.reporter.notes)
    assert len(direct.propose(lists.pair("en", "hu"), ["thing"])["thing"]) == 1001


def test_a_pair_has_one_vote_however_often_its_dictionary_lists_it(lists):
    found = direct.propose(lists.pair("en", "de"), ["house"])["house"]
    assert {c.spelling: c.evidence["direct_forward"] for c in found} == {"Haus": 0.5, "Gebäude": 0.5}
    assert [path["sense"] for path in found[1].paths] == ["building", "dynasty"]


def test_hidden_words_have_no_direct_entries(lists):
    pair = lists.pair("de", "hu")
    hiding = replace(pair, hidden=frozenset({"dose"}))
    assert direct.direct_pairs(pair) == [("dose", "doboz"), ("zunft", "céh")]
    assert direct.direct_pairs(hiding) == [("zunft", "céh")]
    assert list(direct.propose(hiding, ["dose", "zunft"])) == ["zunft"]


def test_the_surest_triangles_are_best_for_both_words(lists):
    assert pivot.triangle_pairs(lists.pair("de", "hu")) == [
        ("bank", "bank"),
        ("können", "tud"),
        ("ufer", "part"),
        ("zunft", "céh"),
        ("dose", "konzerv"),
    ]


@pytest.mark.parametrize(("lang", "home"), [("sh", "дом"), ("sr", "дом"), ("hr", "dom"), ("bs", "dom")])
def test_sh_serves_its_three_languages(lists, lang, home):
    assert set(weights(lists, "haus", "de", lang)) == {"kuća", home}


def test_copies_of_sh_are_no_further_pivots(tmp_path):
    with loaded(tmp_path, {"de-sh": ["Haus kuća"], "sh-hu": ["kuća ház"]}) as handle:
        assert pivot_languages(handle.pair("de", "hu")) == {"one_pivot": ["sh"], "two_pivots": []}
        assert weights(handle, "haus", "de", "hu", via=("hr",)) == {"ház": (1.0, 1.0)}
        assert weights(handle, "kuća", "sr", "hu", via=("de", "hr")) == {}
        unload(handle, "de-sh.tsv")
        unload(handle, "sh-hu.tsv")
        assert "dictionaries" not in handle.snapshot


def test_links_can_be_a_leg_but_are_no_direct_entries(demo):
    with Handle(demo) as handle:
        best = pivot.propose(handle.pair("nl", "hu", via=("en",)), ["slaap"])["slaap"][0]
        assert (best.spelling, best.paths[0]["pivot"], best.evidence["linked_legs"]) == (
            "alvás",
            "en:sleep",
            1,
        )
        assert handle.graph.rows("direct", ["nl:slaap"], target="en") == []


def walks_by_hand(entries, source, target):
    """The forward weight and the number of all paths of two and three legs, without Cypher."""
    steps = defaultdict(list)
    for one, other, pos in entries:
        steps[one, pos].append(other)
        steps[other, pos].append(one)
    weight, count = Counter(), Counter()

    def walk(path, pos, chance):
        ends = steps[path[-1], pos]
        for end in ends:
            share = chance / sum(other[0] == end[0] for other in ends)
            if end[0] == target and len(path) > 1:
                weight[path[0][1], end[1], len(path) - 1] += share
                count[path[0][1], end[1], len(path) - 1] += 1
            elif len(path) < 3 and end[0] not in {target, *(lang for lang, _ in path)}:
                walk([*path, end], pos, share)

    for term, pos in list(steps):
        if term[0] == source:
            walk([term], pos, 1.0)
    return weight, count


def test_the_queries_equal_a_walk_by_hand_for_one_word_and_for_all(tmp_path):
    """The graph is large enough for LadybugDB to scan it in several batches, where it can lose rows."""
    dice = random.Random(0)
    entries = {
        ((one, f"w{dice.randrange(900)}"), (other, f"w{dice.randrange(900)}"), dice.choice(["noun", "verb"]))
        for one, other in combinations(["de", "en", "fr", "hu", "ro"], 2)
        for _ in range(2500)
    }
    words = defaultdict(list)
    for one, other, pos in sorted(entries):
        words[f"{one[0]}-{other[0]}"].append(f"{one[1]} {other[1]} {pos}")
    forward, count = walks_by_hand(entries, "de", "hu")
    backward, _ = walks_by_hand(entries, "hu", "de")
    with loaded(tmp_path, words) as handle:
        found = pivot.find_triangles(handle.pair("de", "hu"))
        one_word = weights(handle, "w1", "de", "hu")
    pairs = list(zip(found.sources, found.targets, strict=True))
    assert pairs == sorted({key[:2] for key in forward})
    assert found.signals["two_pivot_paths"].tolist() == [count[s, t, 2] for s, t in pairs]
    for name, pivots in (("one_pivot", 1), ("two_pivot", 2)):
        assert found.signals[f"{name}_forward"] == pytest.approx([forward[s, t, pivots] for s, t in pairs])
        assert found.signals[f"{name}_backward"] == pytest.approx([backward[t, s, pivots] for s, t in pairs])
    whole = zip(pairs, found.signals["walk_forward"], found.signals["walk_backward"], strict=True)
    assert one_word == {t: (there, back) for (s, t), there, back in whole if s == "w1"} != {}


@pytest.mark.parametrize(("languages", "adds"), [("en-hu", False), ("nl-en", False), ("de-en", True)])
def test_pivots_join_links_only_where_a_dictionary_is_a_leg(demo, tmp_path, languages, adds):
    (tmp_path / f"{languages}.tsv").write_text("bank\tbank", encoding="utf-8")
    with Handle(tmp_path / "workspace") as handle:
        load(handle, [demo / "files" / "wikipedia", tmp_path / f"{languages}.tsv"])
        assert pivot_languages(handle.pair("nl", "en"))["one_pivot"] == ["de"]
        assert pivots_add_evidence(handle.pair("nl", "en")) == adds
