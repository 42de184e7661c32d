"""What speed.py times: each command, as it is typed and as it is called from Python, in an order that works."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from harness import DATA, WORK

from graphtrans import open as open_workspace
from graphtrans.embeddings.vectors import open_vectors

SCRATCH = WORK / "speed"
GOLD, WORDS, REVIEW = SCRATCH / "gold.tsv", SCRATCH / "words.txt", SCRATCH / "review.csv"
DICTIONARY = DATA / "wiktionary" / "en-nl.tsv.gz"
CONTEXT = "Le juge a entendu son avocat avant le procès."

FR_EN, FR_NL = {"source": "fr", "target": "en"}, {"source": "fr", "target": "nl"}


@dataclass(frozen=True)
class Job:
    label: str
    command: list
    call: Callable
    kind: str = "long"
    """`quick` is a median of warm calls. `setup` and `server` change the workspace, and have one engine."""
    before: Callable = lambda _workspace: None


def job(label, verb, *arguments, kind="long", also=(), before=Job.before, **options):
    """A job whose two forms differ only in spelling. `also` is for the command alone."""
    command = [*verb.split("_"), *arguments, *also]
    for name, value in options.items():
        flag = {"source": "from", "target": "to"}.get(name, name)
        command += [f"--{flag}"] if value is True else [f"--{flag}", value]
    return Job(
        label, command, lambda workspace: getattr(workspace, verb)(*arguments, **options), kind, before
    )


def many_words(method):
    def call(workspace):
        return workspace.translate(WORDS.read_text(encoding="utf-8").split("\n"), method=method, **FR_EN)

    command = ["translate", "--input", WORDS, "--from", "fr", "--to", "en", "--method", method]
    return Job(f"`{method}`, 2,000 words", command, call)


def remove(folder):
    shutil.rmtree(folder, ignore_errors=True)


def jobs(dumps):
    one = {"kind": "quick", **FR_EN}
    return [
        job("`load`", "load", dumps, kind="setup", before=remove),
        job("`embed --vectors`, French", "embed", "fr", vectors=SCRATCH / "fr.bin", kind="setup"),
        job("`embed --vectors`, English", "embed", "en", vectors=SCRATCH / "en.bin", kind="setup"),
        job("`align`", "align", kind="setup", **FR_EN),
        job("`load`, a further dictionary", "load", DICTIONARY, kind="setup"),
        job("`embed --senses`", "embed", "fr", senses=True, kind="setup"),
        job(
            "`embed --epochs 1`, Russian",
            "embed",
            "ru",
            epochs=1,
            kind="setup",
            before=remove_russian_vectors,
        ),
        job(
            "`neo4j start`, with the import",
            "neo4j_start",
            kind="server",
            before=lambda root: remove(root / "neo4j"),
        ),
        job("`info`", "info", kind="quick"),
        Job(
            "`query`",
            ["query", "articles", "--param", "term=fr:avocat"],
            lambda workspace: workspace.query("articles", {"term": "fr:avocat"}),
            "quick",
        ),
        job("`paths`, one word", "translate", "avocat", method="paths", **one),
        job("`paths`, to a hub", "translate", "états-unis", method="paths", **one),
        job("`paths`, an unknown word", "translate", "avokat", method="paths", **one),
        job("`auto`, one word", "translate", "avocat", **one),
        job("`auto`, in context", "translate", "avocat", context=CONTEXT, **one),
        job("`auto`, through a pivot", "translate", "avocat", kind="quick", **FR_NL),
        job("`senses`", "senses", "avocat", lang="fr", target="en", kind="quick"),
        job("`explain --draw`", "explain", "avocat", "avocado", draw=SCRATCH / "drawing.png", **one),
        many_words("paths"),
        many_words("auto"),
        job("`score`, 500 pairs", "score", GOLD, **FR_EN),
        job("`evaluate --report`, 500 pairs", "evaluate", GOLD, report=SCRATCH / "report.html", **FR_EN),
        job("`triangulate`", "triangulate", **FR_NL),
        job("`audit pivots`", "audit_pivots", **FR_NL),
        job("`audit gaps`", "audit_gaps", **FR_EN),
        job("`export --words 1000`", "export", SCRATCH / "fr-en.tei", words=1000, **FR_EN),
        job(
            "`review --export`, 500 words",
            "review",
            words=500,
            export=REVIEW,
            before=lambda _: REVIEW.unlink(True),
            **FR_EN,
        ),
        job("`browse`", "browse", "avocat", also=["--no-open"], kind="server", **FR_EN),
        job("`neo4j status`", "neo4j_status", kind="server"),
        job("`neo4j stop`", "neo4j_stop", kind="server"),
        job(
            "`neo4j dump`",
            "neo4j_dump",
            SCRATCH / "dump",
            kind="server",
            before=lambda _: remove(SCRATCH / "dump"),
        ),
        job("`train`, 500 pairs", "train", GOLD, kind="setup", **FR_EN),
        job("`unload`, that dictionary", "unload", DICTIONARY.name, kind="setup"),
    ]


def remove_russian_vectors(root):
    """Or `embed` would find its work done."""
    with open_workspace(root) as workspace, workspace.change() as change:
        change.remove("vectors/ru")


def prepare(trained):
    """Words and pairs from XLING's training file, and the vectors of the workspace `trained` as word2vec files."""
    SCRATCH.mkdir(parents=True, exist_ok=True)
    lines = (DATA / "gold" / "fr-en.train.tsv").read_text(encoding="utf-8").splitlines()
    GOLD.write_text("\n".join(lines[::10]), encoding="utf-8")
    words = list(dict.fromkeys(line.partition("\t")[0].lower() for line in lines))
    WORDS.write_text("\n".join(words[::2][:2000]), encoding="utf-8")
    for lang in ("fr", "en"):
        if not (path := SCRATCH / f"{lang}.bin").exists():
            with open_workspace(trained) as workspace, path.open("wb") as file:
                vectors = open_vectors(workspace.snapshot, lang)
                file.write("{} {}\n".format(*vectors.matrix.shape).encode())
                for word, row in zip(vectors.words, np.asarray(vectors.matrix, "<f4"), strict=True):
                    file.write(word.replace(" ", "_").encode() + b" " + row.tobytes() + b"\n")
