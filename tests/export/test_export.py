import shutil

import pytest

from graphtrans.api.export import export
from graphtrans.api.handle import Handle
from graphtrans.workspace.verdicts import Verdict, add_verdicts

FR_EN = ("--from", "fr", "--to", "en")


@pytest.fixture
def exported(tmp_path):
    def run(workspace, source="fr", target="en", **options):
        with Handle(workspace) as handle:
            return export(handle, tmp_path / "out.tsv", source=source, target=target, **options)

    return run


def pairs(dictionary):
    return {entry.headword: sorted(t.target for t in entry.translations) for entry in dictionary.entries}


def test_headwords_are_lemmas_without_names_and_numbers(exported, french):
    dictionary = exported(french)
    assert pairs(dictionary) == {
        "avocat": ["avocado", "lawyer"],
        "chat": ["cat"],
        "trou noir": ["black hole"],
        "taxe": ["tax"],
        "été": ["summer"],
        "janvier": ["January"],
        "pierre": ["stone"],
    }
    entries = {entry.headword: entry for entry in dictionary.entries}
    assert [entries[word].forms for word in ("chat", "taxe", "trou noir")] == [
        ["chats"],
        ["taxes"],
        ["trous noirs"],
    ]
    assert {first.target: first.sense for first, *_ in entries["avocat"].senses} == {
        "lawyer": "Avocat (métier)",
        "avocado": "Avocat (fruit)",
    }
    assert entries["chat"].redirects == ["Minou"]
    assert list(map(str, dictionary.sources)) == [
        f"{name} Wikipedia, dump of 20260101 (CC BY-SA 4.0)" for name in ("English", "French")
    ]


def test_names_brings_in_names_and_numbers(exported, french):
    found = pairs(exported(french, names=True))
    assert (found["Paris"], found["1789"]) == (["Paris"], ["1789"])


def test_input_keeps_its_order_and_names_what_is_missing(cli, french, tmp_path):
    (tmp_path / "words.txt").write_text("Taxes\nParis\nchats\nchat\nzut\n", encoding="utf-8")
    done = cli("export", tmp_path / "out.tsv", *FR_EN, "--input", tmp_path / "words.txt", workspace=french)
    rows = (tmp_path / "out.tsv").read_text(encoding="utf-8").splitlines()
    assert [row.split("\t")[:2] for row in rows[1:]] == [["taxe", "tax"], ["chat", "cat"]]
    assert "No entry for Paris, zut. Try --names." in done.err


def test_dictionaries_alone_give_pos_status_and_new_pairs(exported, listed):
    dictionary = exported(listed, "de", "hu")
    assert {
        e.headword: [(t.target, t.pos, t.status) for t in e.translations] for e in dictionary.entries
    } == {
        "Katze": [("macska", "NOUN", "listed")],
        "Hund": [("kutya", "NOUN", "machine")],
        "laufen": [("fut", "VERB", "machine")],
    }
    assert "Wiktionary (CC BY-SA 4.0)" in dictionary.credit
    assert pairs(exported(listed, "de", "hu", new=True)) == {"Hund": ["kutya"], "laufen": ["fut"]}


def test_words_takes_the_commonest_headwords(exported, demo):
    few, more = (exported(demo, "nl", "en", words=count).entries for count in (20, 100))
    assert 10 < len(few) <= 20 < len(more) <= 100
    assert [entry.headword for entry in more[: len(few)]] == [entry.headword for entry in few]
    assert [entry.uses for entry in more] == sorted((entry.uses for entry in more), reverse=True)


def test_precision_keeps_the_longest_run_of_best_pairs(exported, demo):
    def scores(dictionary):
        return sorted((t.score for entry in dictionary.entries for t in entry.translations), reverse=True)

    every = scores(exported(demo, "nl", "en", words=150))
    precision = (every[0] + sum(every) / len(every)) / 2
    cut = exported(demo, "nl", "en", words=150, precision=precision)
    kept = scores(cut)
    assert kept == every[: len(kept)]
    assert sum(kept) / len(kept) >= precision > sum(every[: len(kept) + 1]) / (len(kept) + 1)
    assert "an estimate" in cut.scores


def test_verdicts_overrule_the_ranker(exported, french, tmp_path):
    copy = shutil.copytree(french, tmp_path / "copy")
    verdicts = [("chat", "cat", "rejected"), ("avocat", "barrister", "accepted"), ("zut", "darn", "accepted")]
    add_verdicts(copy, "fr", "en", [Verdict(*verdict) for verdict in verdicts])
    found = pairs(exported(copy))
    assert "chat" not in found
    assert (found["avocat"], found["zut"]) == (["avocado", "barrister", "lawyer"], ["darn"])


@pytest.mark.parametrize(
    ("name", "options", "status", "message"),
    [
        ("out.pdf", [], 2, "End its name in .tsv, .jsonl"),
        ("nowhere/out.tsv", [], 2, "in a folder that exists"),
        ("out.tsv", ["--precision", "80"], 2, "between 0 and 1"),
        ("out.tsv", ["--words", "5", "--text", "x"], 2, "Give one of them"),
        ("out.tsv", ["--input", "out.tsv"], 2, "one of your inputs"),
        ("out.tsv", ["--input", "absent.txt"], 1, "absent.txt"),
        ("other.tsv", ["--input", "out.tsv"], 1, "nothing was written"),
    ],
)
def test_a_refusal_changes_nothing(cli, french, tmp_path, monkeypatch, name, options, status, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "out.tsv").write_text("zut\n", encoding="utf-8")
    done = cli("export", name, *FR_EN, *options, workspace=french)
    assert (done.status, message in done.err) == (status, True), done.err
    assert {path.name: path.read_text(encoding="utf-8") for path in tmp_path.iterdir()} == {
        "out.tsv": "zut\n"
    }


def test_the_demo_is_not_credited_to_wikipedia(exported, demo):
    (source,) = exported(demo, "de", "hu", input=["Dose"]).sources
    assert "made-up" in source.name


def test_a_rarer_sense_stays_beside_a_sure_answer(exported, demo, monkeypatch):
    monkeypatch.setattr("graphtrans.export.compiling.pooling._NEGLIGIBLE", 0.5)
    assert pairs(exported(demo, "nl", "en", input=["slaap"])) == {"slaap": ["sleep", "temple"]}


def test_a_glossary_names_the_terms_that_it_cannot_translate(cli, demo, tmp_path):
    (tmp_path / "text.txt").write_text("De kat heeft een stroopwafel.", encoding="utf-8")
    options = "--from", "nl", "--to", "en", "--text", tmp_path / "text.txt"
    assert "no entry, for stroopwafel." in cli("export", tmp_path / "g.tsv", *options, workspace=demo).err


def test_the_verdicts_and_loaded_files_cannot_be_exported_over(cli, listed):
    for path in (listed / "verdicts.tsv", listed.parent / "de-hu.tsv"):
        assert "would be lost" in cli("export", path, "--from", "de", "--to", "hu", workspace=listed).err


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("De kat ligt op\nde bank.", ["couch"]),
        ("Ik breng mijn geld naar de bank.", ["bank"]),
        ("De kat ligt op de bank. Ik breng mijn geld naar de bank.", ["bank", "couch"]),
    ],
)
def test_a_glossary_has_the_senses_in_which_the_text_uses_a_term(exported, demo, tmp_path, text, expected):
    (tmp_path / "text.txt").write_text(text, encoding="utf-8")
    entries = {
        entry.headword: entry for entry in exported(demo, "nl", "en", text=tmp_path / "text.txt").entries
    }
    assert sorted(sense[0].target for sense in entries["bank"].senses if sense[0].sense) == expected
    assert all(("kat" in t.context) == (t.target == "couch") for t in entries["bank"].translations if t.sense)
    assert "de" not in entries


def test_a_glossary_takes_phrases_whole_and_says_when_it_lacks_senses(cli, french, tmp_path):
    (tmp_path / "text.txt").write_text("À Paris, les Trous\nnoirs et l’été. Deux chats.", encoding="utf-8")
    done = cli("export", tmp_path / "out.tsv", *FR_EN, "--text", tmp_path / "text.txt", workspace=french)
    rows = [line.split("\t") for line in (tmp_path / "out.tsv").read_text(encoding="utf-8").splitlines()[1:]]
    assert [(row[0], row[-1][:10]) for row in rows] == [
        ("trou noir", "À Paris, l"),
        ("été", "À Paris, l"),
        ("chat", "Deux chats"),
    ]
    assert "graphtrans embed fr --senses" in done.err


def test_a_name_does_not_translate_the_word_that_it_is_spelled_like(exported, french):
    assert pairs(exported(french, input=["pierre"])) == {"pierre": ["stone"]}
    assert pairs(exported(french, input=["pierre"], names=True)) == {"pierre": ["Peter", "stone"]}
