"""An evaluation's tables as text, the same for the terminal, a notebook and the report."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass

from graphtrans.evaluation.bands import BANDS
from graphtrans.evaluation.metrics import Accuracy
from graphtrans.evaluation.scores import ALL, NOT_COPYABLE, NOT_LEAKED, PLAIN, Findings


@dataclass(frozen=True)
class Table:
    title: str
    columns: list[str]
    rows: list[list[str]]
    remark: str = ""
    wordy: bool = False
    """Whether the last column holds words. All others but the first hold numbers."""


def tables_of(findings: Findings) -> dict[str, Table]:
    """Those that have rows."""
    groups = list(dict.fromkeys(row.group for row in findings.accuracy))
    near = [group for group in groups if group.endswith("neighbours")]
    tables = {
        "dictionary": _dictionary(findings),
        "ranks": _ranks(findings),
        "methods": _methods(findings),
        "groups": _by_group(findings, "Hit@1 without the easy words", [ALL, NOT_LEAKED, NOT_COPYABLE, PLAIN]),
        "bands": _by_group(findings, "Hit@1 by frequency rank", BANDS),
        "neighbours": _by_group(findings, "Hit@1 by translatable neighbours", near),
        "steps": _steps(findings),
        "causes": _causes(findings),
    }
    return {name: table for name, table in tables.items() if table and table.rows}


def share(value: float | None) -> str:
    return "" if value is None else f"{value:.3f}"


def caveats(findings: Findings) -> list[str]:
    lines = []
    if findings.leaked_pairs:
        rest = (
            "See `not leaked`."
            if findings.figure(findings.methods[0], NOT_LEAKED)
            else "No other words are left."
        )
        lines.append(
            f"{findings.leaked_pairs:,} gold pairs are leaked: a seed or training file had them. {rest}"
        )
    if findings.hidden_entries:
        lines.append(
            f"{findings.hidden_entries:,} dictionary entries for the test words were hidden from the methods."
        )
    return lines


def _methods(findings: Findings) -> Table:
    rows = []
    for method in findings.methods:
        own = findings.figure(method)
        assert own
        rows.append({
            "method": method,
            "coverage": share(own.coverage),
            "hit@1": share(own.hit_at_1),
            "95%": f"{own.low:.2f}-{own.high:.2f}",
            "not leaked": _hit(findings.figure(method, NOT_LEAKED)),
            "by lemma": _hit(findings.figure(method, ALL, "lemma")),
            "hit@5": share(own.hit_at_5),
            "hit@10": share(own.hit_at_10),
            "MRR": share(own.mrr),
            "ECE": share(own.calibration_error),
        })  # fmt: skip
    columns = [name for name in rows[0] if any(row[name] for row in rows)]
    title = f"{findings.source} → {findings.target}, {findings.accuracy[0].words:,} words"
    return Table(
        title, columns, [[row[name] for name in columns] for row in rows], " ".join(caveats(findings))
    )


def _hit(figure: Accuracy | None) -> str:
    return share(figure.hit_at_1) if figure else ""


def _by_group(findings: Findings, title: str, groups: Sequence[str]) -> Table:
    rows = []
    for group in groups:
        figures = [findings.figure(method, group) for method in findings.methods]
        if figures[0]:
            rows.append([group.removesuffix(" neighbours"), f"{figures[0].words:,}", *map(_hit, figures)])
    return Table(title, ["", "words", *findings.methods], rows)


def _steps(findings: Findings) -> Table:
    columns = ["", "words", "no source article", "no interwiki link", "no target anchor", "proposed", "right"]
    rows = [
        [row.group, f"{row.words:,}", *(f"{n / row.words:.0%}" for n in astuple(row)[2:])]
        for row in findings.steps
    ]
    return Table("Where the method links stops", columns, rows)


def _causes(findings: Findings) -> Table:
    rows = [[str(c.cause), f"{c.words:,}", f"{c.share:.0%}", ", ".join(c.examples)] for c in findings.causes]
    title = f"Why {findings.methods[0]} misses {len(findings.missed):,} words"
    return Table(title, ["", "words", "share", "such as"], rows, wordy=True)


def _dictionary(findings: Findings) -> Table | None:
    if not (own := findings.dictionary):
        return None
    counts = [f"{number:,}" for number in (own.pairs, own.judged, own.gold)]
    figures = map(share, (own.average_precision, own.best_f1, own.recall, own.recall_at_90))
    columns = ["pairs", "judged", "gold", "average precision", "best F1", "recall", "recall at 90%"]
    remark = "A pair is judged if both its words occur in the gold file."
    return Table("The scored dictionary", columns, [[*counts, *figures]], remark)


def _ranks(findings: Findings) -> Table:
    found = findings.dictionary.by_rank if findings.dictionary else []
    return Table(
        "Precision by rank",
        ["best judged pairs", "precision"],
        [[f"{row.rank:,}", share(row.precision)] for row in found],
    )
