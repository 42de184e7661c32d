import pytest

from graphtrans.api.handle import Handle
from graphtrans.methods.candidates import Candidate
from graphtrans.ranking.verdicts import overrule
from graphtrans.workspace.verdicts import Verdict, add_verdicts, read_verdicts
from graphtrans_loaders.errors import InputError

CAT, SUMMER = Verdict("Chat", "cat", "accepted"), Verdict('"été"', "summer", "rejected")


def standing(root):
    return [verdict for own in read_verdicts(root, "fr", "en").values() for verdict in own.values()]


def test_a_pairs_last_line_counts_in_its_own_direction(tmp_path):
    add_verdicts(tmp_path, "fr", "en", [Verdict("chat", "Cat", "rejected"), SUMMER, CAT])
    add_verdicts(tmp_path, "en", "fr", [Verdict("chat", "cat", "rejected")])
    assert read_verdicts(tmp_path, "fr", "en") == {"chat": {"cat": CAT}, '"été"': {"summer": SUMMER}}
    add_verdicts(tmp_path, "fr", "en", [Verdict("chat", "cat", "undone")])
    assert standing(tmp_path) == [SUMMER]


def test_a_word_like_a_formula_stays_text_in_a_spreadsheet(tmp_path):
    add_verdicts(tmp_path, "fr", "en", [suffix := Verdict("-isme", "=ism", "accepted")])
    assert "\t'-isme\t'=ism\t" in (tmp_path / "verdicts.tsv").read_text(encoding="utf-8")
    assert standing(tmp_path) == [suffix]


def test_a_file_that_is_cut_at_any_byte_keeps_its_whole_lines_and_takes_more(tmp_path):
    path = tmp_path / "verdicts.tsv"
    add_verdicts(tmp_path, "fr", "en", [SUMMER])
    whole = path.read_bytes()
    for size in range(len(whole) + 1):
        path.write_bytes(whole[:size])
        kept = [SUMMER] if size >= len(whole) - 1 else []
        assert standing(tmp_path) == kept
        add_verdicts(tmp_path, "fr", "en", [CAT])
        assert standing(tmp_path) == [*kept, CAT]


def test_a_file_that_was_edited_by_hand_is_read_or_its_fault_is_named(tmp_path):
    path = tmp_path / "verdicts.tsv"
    path.write_bytes(
        "\ufefftime\tfrom\tto\tsource\ttarget\tverdict\r\n\r\n\tfr\ten\tChat\tcat\tAccepted".encode()
    )
    assert standing(tmp_path) == [CAT]
    path.write_bytes(b"\tfr\ten\tchat\tcat\tacepted")
    with pytest.raises(InputError, match="line 1, is no verdict"):
        standing(tmp_path)


def test_overrule_spares_hidden_words(tmp_path):
    verdicts = [("chat", "dog", "rejected"), ("chat", "Puss", "accepted"), ("chat", "cat", "accepted")]
    add_verdicts(tmp_path, "fr", "en", [Verdict(*verdict) for verdict in verdicts])
    proposals = {"chat": [Candidate(word, word, 0.3) for word in ("dog", "talk", "cat")]}
    handle = Handle(tmp_path)
    found = overrule(handle.pair("fr", "en"), ["chat"], proposals)["chat"]
    assert [(c.spelling, c.score, c.evidence) for c in found] == [
        ("cat", 1, {"verdict": 1}),
        ("Puss", 1, {"verdict": 1}),
        ("talk", 0.3, {}),
    ]
    assert overrule(handle.pair("fr", "en", hidden=frozenset({"chat"})), ["chat"], proposals) == proposals
