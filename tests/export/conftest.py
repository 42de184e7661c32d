import pytest
from wikis import write_dump

from graphtrans.api.handle import Handle
from graphtrans.api.load import load

FILLER = "et de la " * 200
FRENCH = {
    "Chat": "Le [[chat]] dort. Un [[chat]] et des [[chat]]s. Les [[chat]]s et le [[chat]] et des [[chat]]s. [[en:Cat]]",
    "Avocat (métier)": "Un [[Avocat (métier)|avocat]] plaide. " * 5 + "[[en:Lawyer]]",
    "Avocat (fruit)": "Un [[Avocat (fruit)|avocat]] mûrit. " * 4 + "[[en:Avocado]]",
    "Paris": "Il vit à [[Paris]] en [[1789]]. " * 4 + "[[en:Paris]]",
    "1789": "[[en:1789]]",
    "Été": "En [[été]] il est là pour être là. " * 4 + "[[en:Summer]]",
    "Taxe": "Les [[taxe]]s montent. " * 4 + "[[en:Tax]]",
    "Trou noir": "Un [[trou noir]] et des [[Trou noir|trous noirs]]. " * 3 + "[[en:Black hole]]",
    "Janvier": "En [[janvier]] il neige. " * 3 + "[[en:January]]",
    "Polaire": "Voir [[Ernest Shackleton]] et puis Shackleton. " * 4 + FILLER,
    "Pierre": "Une [[pierre]] tombe. " * 3 + "[[en:Stone]]",
    "Pierre (apôtre)": "Saint [[Pierre (apôtre)|Pierre]] parle. " * 3 + "[[en:Peter]]",
    "Minou": "-> Chat",
    "Griffe": "-> Chat#Pattes",
}
ENGLISH = {
    "Cat": "A [[cat]] and a [[cat]] and [[cat]]s. " * 3,
    "Lawyer": "A [[lawyer]] pleads. " * 3,
    "Avocado": "An [[avocado]] ripens. " * 3,
    "Paris": "In [[Paris]] in [[1789]]. " * 3,
    "Summer": "In [[summer]] it is hot. " * 3,
    "Tax": "The [[tax]]es rise. " * 3,
    "Black hole": "A [[black hole]] is dark. " * 3,
    "Stone": "A [[stone]] falls. " * 3,
    "Peter": "Saint [[Peter]] speaks. " * 3,
    "January": "In [[January]] it snows. " * 3,
}
LISTS = {
    "wiktionary-de-en.tsv": "de,en,pos Hund,dog,n laufen,run,v Katze,cat,n Wien,Vienna,np",
    "en-hu.tsv": "en,hu,pos dog,kutya,n run,fut,v cat,macska,n Vienna,Bécs,np",
    "de-hu.tsv": "de,hu,pos Katze,macska,n",
}


def loaded(folder):
    paths = list(folder.iterdir())
    with Handle(folder / "workspace") as handle:
        load(handle, paths)
    return handle.path


@pytest.fixture(scope="session")
def french(tmp_path_factory):
    """Two tiny wikis, without vectors."""
    folder = tmp_path_factory.mktemp("french")
    for lang, pages in (("fr", FRENCH), ("en", ENGLISH)):
        write_dump(folder / f"{lang}wiki-20260101-pages-articles.xml", lang, pages)
    return loaded(folder)


@pytest.fixture(scope="session")
def listed(tmp_path_factory):
    """Dictionaries alone: one pair is in de-hu, and the others go through English."""
    folder = tmp_path_factory.mktemp("listed")
    for name, rows in LISTS.items():
        (folder / name).write_text(rows.replace(" ", "\n").replace(",", "\t"), encoding="utf-8")
    return loaded(folder)
