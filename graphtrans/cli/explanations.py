"""Explanations and evaluations, as a terminal shows them."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TextIO

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from graphtrans.api.explain import Explanation
from graphtrans.cli.console import printable
from graphtrans.evaluation.reasons import Answer
from graphtrans.report import tables
from graphtrans.report.wording import SIGNALS_KEY, describe

_REJECTED_SHOWN = 8
_BAR = 12
_PIPE_WIDTH = 200


def print_explanation(explanation: Explanation, why_unanswered: str) -> None:
    with _console() as console:
        _print_verdict(console, explanation, why_unanswered)
        _print_answers(console, explanation)
        _print_rejected(console, explanation)
        console.print(_text(("\nTo see it in Neo4j Browser, paste:", "bold")))
        console.print(_text((explanation.query, "cyan")), soft_wrap=True)


def print_tables(shown: Iterable[tables.Table], signature: str, file: TextIO) -> None:
    with _console(file) as console:
        for table in shown:
            _print_table(console, table)
        console.print(_text((signature, "dim")), soft_wrap=True)


def _print_verdict(console: Console, explanation: Explanation, why_unanswered: str) -> None:
    case = explanation.case
    about = f"   {case.pair.source} → {case.pair.target}, by {explanation.method}"
    console.print(_text((case.headline, "bold"), (about, "dim")))
    if failure := explanation.failure:
        console.print(_text((f"✗ Expected “{failure.expected}”: {failure.cause}.", "bold red")))
        console.print(Padding(_text((failure.detail, "")), (0, 0, 0, 2), expand=False))
    elif explanation.expected:
        console.print(_text(("✓ As expected.", "bold green")))
    elif why_unanswered:
        console.print(_text((f"✗ {why_unanswered[:1].upper()}{why_unanswered[1:]}", "bold red")))


def _print_answers(console: Console, explanation: Explanation) -> None:
    case, answers = explanation.case, explanation.answers
    for answer in answers:
        _print_answer(console, answer, case.candidates[answer.rank - 1].target == case.expected)
    if more := len(case.candidates) - len(answers):
        console.print(_text((f"\n… and {more} weaker; --top shows them.", "dim")))
    if any(answer.signals for answer in answers):
        console.print(_text((f"\n{SIGNALS_KEY}", "dim")))


def _print_table(console: Console, table: tables.Table) -> None:
    grid = Table(
        box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True, header_style="dim"
    )
    for at, name in enumerate(table.columns):
        is_text = at == 0 or (table.wordy and at == len(table.columns) - 1)
        grid.add_column(name, justify="left" if is_text else "right", no_wrap=at == 0, overflow="fold")
    for row in table.rows:
        grid.add_row(*(_text((cell, "")) for cell in row))
    console.print(_text((table.title, "bold")))
    console.print(grid)
    console.print(_text((table.remark + "\n" * bool(table.remark), "yellow")))


def _print_answer(console: Console, answer: Answer, is_expected: bool) -> None:
    filled = round(_BAR * min(max(answer.score, 0), 1))
    colour = "green" if is_expected else "blue"
    console.print()
    console.print(_text(
        (f"{answer.rank:>2}. ", "dim"), ("━" * filled, colour), ("·" * (_BAR - filled), "dim"),
        (f" {answer.score:.3f}  ", ""), (answer.target, "bold green" if is_expected else "bold"),
        ("  ← expected" * is_expected, "green"),
    ))  # fmt: skip
    lines = Table.grid(padding=(0, 1))
    lines.add_column(width=8)
    lines.add_column(overflow="fold")
    for label, line in describe(answer):
        text = _text((line, "" if label else "dim"))
        if label == "signals":
            text.highlight_regex(r"\+[\d.]+", "green")
            text.highlight_regex(r"-[\d.]+", "red")
        lines.add_row(_text((label, "dim")), text)
    console.print(Padding(lines, (0, 0, 0, 4), expand=False))


def _print_rejected(console: Console, explanation: Explanation) -> None:
    rejected, most = explanation.rejected, max(_REJECTED_SHOWN, explanation.top)
    if rejected:
        console.print(_text(("\nRejected triangles", "bold")))
    for triangle in rejected[:most]:
        console.print(_text((" ✗ ", "red"), (f"{triangle.score:.3f}  {triangle.path}", "")))
        console.print(Padding(_text((triangle.reason, "dim")), (0, 0, 0, 10), expand=False))
    if rejected[most:]:
        console.print(_text((f" … and {len(rejected) - most} more; --top shows them.", "dim")))


def _text(*parts: tuple[str, str]) -> Text:
    """No word is ever read as markup."""
    return Text.assemble(*((printable(text), style) for text, style in parts))


@contextmanager
def _console(file: TextIO | None = None) -> Iterator[Console]:
    """Prints when the block ends, without the spaces that pad the lines."""
    console = Console(file=file, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = _PIPE_WIDTH
    with console.capture() as printed:
        yield console
    console.file.write(re.sub(" +\n", "\n", printed.get()))
