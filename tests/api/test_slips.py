"""What a user gets for a slip in an option, a word or a query."""

import pytest

import graphtrans
from graphtrans_loaders.sheets import read_pairs

NL_EN = "--from", "nl", "--to", "en"


@pytest.mark.parametrize("command", [["translate", "--input"], ["score"], ["evaluate"]])
def test_output_never_replaces_the_file_that_is_read(cli, demo, tmp_path, command):
    own = tmp_path / "own.tsv"
    own.write_text("slaap\tsleep\n", encoding="utf-8")
    done = cli(*command, own, *NL_EN, "--output", own, workspace=demo)
    assert (done.status, own.read_text(encoding="utf-8")) == (2, "slaap\tsleep\n")
    assert "would be lost" in done.err


def test_output_never_replaces_a_loaded_list(cli, tmp_path):
    own = tmp_path / "nl-en.tsv"
    own.write_text("kat\tcat\nhond\tdog\n", encoding="utf-8")
    cli("load", own)
    assert "would be lost" in cli("translate", "kat", *NL_EN, "--output", own).err
    assert own.read_text(encoding="utf-8") == "kat\tcat\nhond\tdog\n"


@pytest.mark.parametrize(("name", "start"), [("out.csv", b"\xef\xbb\xbfsource,target,"), ("out.xlsx", b"PK")])
def test_output_is_what_its_name_says(cli, demo, tmp_path, name, start):
    cli("translate", "slaap", *NL_EN, "--top", 1, "--output", tmp_path / name, workspace=demo)
    assert (tmp_path / name).read_bytes().startswith(start)
    assert read_pairs(tmp_path / name, "nl", "en") == [("slaap", "sleep")]


def test_a_file_guards_formulas_and_a_pipe_has_the_words_as_they_are(cli, tmp_path):
    (tmp_path / "nl-en.tsv").write_text("'-heid\t=ness\nkat\tcat\n", encoding="utf-8")
    cli("load", tmp_path / "nl-en.tsv")
    assert cli("translate", *NL_EN, "--", "-heid").rows[0][:2] == ["-heid", "=ness"]
    cli("translate", *NL_EN, "--output", tmp_path / "out.tsv", "--", "-heid")
    assert (
        (tmp_path / "out.tsv").read_text(encoding="utf-8").splitlines()[1].startswith("'-heid\t'=ness\t0.9")
    )


@pytest.mark.parametrize("word", ["sl\xadaap", "slaap\u200b", "\ufeffslaap", "slaap\0"])
def test_invisible_characters_in_a_pasted_word_are_passed_over(demo, word):
    with graphtrans.open(demo) as workspace:
        best = workspace.translate(word, source="nl", target="en")[0]
    assert (best.source, best.target) == (word, "sleep")


@pytest.mark.parametrize("method", ["auto", "pivot"])
def test_a_pivot_that_leads_nowhere_is_refused(cli, demo, method):
    done = cli("translate", "slaap", *NL_EN, "--via", "fr", "--method", method, workspace=demo)
    assert done.status == 1
    assert "No route through fr" in done.err


def test_python_callers_slips(demo):
    with graphtrans.open(demo) as workspace:
        assert workspace.translate("Dose", source="de", target="hu", via="en")[0].target == "konzervdoboz"
        with pytest.raises(graphtrans.UsageError, match="nan is no text"):
            workspace.translate([float("nan")], source="nl", target="en")
    with pytest.raises(graphtrans.UsageError, match="no engine 'Neo4j'"):
        graphtrans.open(demo, engine="Neo4j")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["MATCH (t:Term) WHERE t.text = $word RETURN t.id"], "needs --param for word"),
        (["RETURN $x AS x", "--param", 'x=[1, "a"]'], "The query failed"),
        (["RETURN 1 AS a, 2 AS a"], "one name"),
    ],
)
def test_a_faulty_query_is_refused(cli, demo, arguments, cause):
    done = cli("query", *arguments, workspace=demo)
    assert done.status == 1
    assert cause in done.err


def test_a_ranker_trained_on_links_alone_is_used(demo, tmp_path):
    with graphtrans.open(tmp_path / "links") as workspace:
        workspace.load(demo / "files" / "wikipedia")
        assert workspace.translate("slaap", source="nl", target="en")[0].method == "paths"
        workspace.train(demo / "files" / "gold-nl-en.tsv", source="nl", target="en")
        best = workspace.translate("slaap", source="nl", target="en")[0]
    assert (best.target, best.method) == ("sleep", "auto")
