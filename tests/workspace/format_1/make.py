"""Made workspace.tar.xz and answers.json from the demo's model-written files. Run it in this folder.

Once a release has written format 1, both files stay as they are: a new format gets a folder of its own.
"""

import json
import shlex
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import graphtrans
from graphtrans.api.demo.inputs import CORPUS, GOLD, demo_inputs

sys.path.insert(0, str(Path(__file__).parents[2]))
from wikis import write_table

FRENCH = {
    "page": (
        ["page_id", "page_namespace", "page_title", "page_is_redirect"],
        [(1, 0, "Sommeil", 0), (2, 0, "Somme", 1)],
    ),
    "redirect": (["rd_from", "rd_namespace", "rd_title"], [(2, 0, "Sommeil")]),
    "page_props": (["pp_page", "pp_propname", "pp_value"], [(1, "wikibase_item", "Q99999")]),
    "langlinks": (["ll_from", "ll_lang", "ll_title"], [(1, "en", "Sleep")]),
}
# Each command, and the columns that follow from the stored data alone, not from a model that a release ships.
QUESTIONS = {
    "translate slaap bank hond --from nl --to en --method paths": "source target score sense",
    "translate sommeil --from fr --to en --method paths": "source target score",
    "translate slaap --from nl --to de --method links": "source target score",
    "translate slaap hond --from nl --to en --method map --top 2": "source target score",
    "translate Hund --from de --to hu --method map --top 2": "source target score",
    "translate kutyáknak --from hu --to de --method map --top 1": "source target score",
    "translate Dose --from de --to hu --method pivot": "source target",
    "translate slaap bank hond --from nl --to en --top 1": "source target",
    "senses bank --lang nl": "sense share",
    "query 'MATCH (:Term {id: \"de:dose\"})-[e:INFERRED]->(t:Term) RETURN t.id AS id, e.score AS score ORDER BY id'": (
        "id score"
    ),
}


def build(files, root):
    for name, text in demo_inputs().items():
        (files / name).parent.mkdir(parents=True, exist_ok=True)
        (files / name).write_text(
            text * (6 if name == CORPUS else 1), encoding="utf-8"
        )  # enough for word pieces
    for table, (columns, rows) in FRENCH.items():
        write_table(files / "wikipedia" / f"frwiki-{table}.sql", "frwiki", table, columns, rows)
    (files / "verdicts.tsv").write_text("source\ttarget\tverdict\nhond\tdog\tno\nhond\thound\tyes\n", "utf-8")
    with graphtrans.open(root) as workspace:
        workspace.load([files / "wikipedia", files / "dictionaries"], max_pages=60)
        small = {"dim": 8, "max_words": 300, "random_seed": 0}
        workspace.embed(["en", "de"], **small)
        workspace.embed("nl", senses=True, **small)
        workspace.embed("hu", corpus=files / CORPUS, epochs=2, **small)
        workspace.align(source="nl", target="en")
        workspace.align(source="de", target="hu", map="least-squares", retrieval="nn")
        workspace.triangulate(source="de", target="hu", save=True)
        workspace.train(files / GOLD, source="nl", target="en")
        workspace.import_verdicts(files / "verdicts.tsv", source="nl", target="en")


def answer(root, question, columns):
    command = [
        sys.executable,
        "-m",
        "graphtrans",
        "--workspace",
        root,
        *shlex.split(question),
        "--format",
        "jsonl",
    ]
    lines = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.splitlines()
    return [{column: row[column] for column in columns.split()} for row in map(json.loads, lines)]


def anonymous(member):
    member.uid, member.gid, member.uname, member.gname, member.mtime = 0, 0, "", "", 0
    return member


with tempfile.TemporaryDirectory() as folder:
    files, root = Path(folder).resolve() / "files", Path(folder) / "workspace"
    build(files, root)
    answers = {question: answer(root, question, columns) for question, columns in QUESTIONS.items()}
    Path("answers.json").write_text(
        json.dumps(answers, indent=1, ensure_ascii=False) + "\n", encoding="utf-8"
    )
    manifest = root / "manifest.json"
    manifest.write_bytes(manifest.read_bytes().replace(bytes(files), b"/gone"))
    with tarfile.open("workspace.tar.xz", "w:xz") as archive:
        for name in ("manifest.json", "verdicts.tsv", "parts"):
            archive.add(root / name, name, filter=anonymous)
