import pytest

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
}
ENGLISH = {
    "Cat": "A [[cat]] and a [[cat]] and [[cat]]s. " * 3,
    "Lawyer": "A [[lawyer]] pleads. " * 3,
    "Avocado": "An [[avocado]] ripens. " * 3,
    "Paris": "In [[Paris]] in [[1789]]. " * 3,
    "Summer": "In [[summer]] it is hot. " * 3,
    "Tax": "The [[tax]]es rise. " * 3,
    "Black hole": "A [[black hole]] is dark. " * 3,
    "January": "In [[January]] it snows. " * 3,
}
REDIRECTS = {"Minou": "Chat", "Griffe": "Chat#Pattes"}


def dump(lang, pages, redirects):
    texts = [(title, "", text) for title, text in pages.items()]
    texts += [
        (title, f'<redirect title="{to.partition("#")[0]}"/>', f"#REDIRECT [[{to}]]")
        for title, to in redirects.items()
    ]
    body = "".join(
        f"<page><title>{title}</title><ns>0</ns><id>{number}</id>{mark}<revision><text>{text}</text></revision></page>"
        for number, (title, mark, text) in enumerate(texts, 1)
    )
    site = f"<siteinfo><dbname>{lang}wiki</dbname><case>first-letter</case></siteinfo>"
    return f'<mediawiki xml:lang="{lang}">{site}{body}</mediawiki>'


def workspace_of(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    with Handle(folder / "workspace") as handle:
        load(handle, [folder / name for name in files])
    return handle.path


@pytest.fixture(scope="session")
def french(tmp_path_factory):
    """Two tiny wikis, without vectors."""
    files = {
        "frwiki-20260101-pages-articles.xml": dump("fr", FRENCH, REDIRECTS),
        "enwiki-20260101-pages-articles.xml": dump("en", ENGLISH, {}),
    }
    return workspace_of(tmp_path_factory.mktemp("french"), files)


@pytest.fixture(scope="session")
def listed(tmp_path_factory):
    """Dictionaries alone: one pair is in de-hu, and the others go through English."""
    files = {
        "wiktionary-de-en.tsv": "de\ten\tpos\nHund\tdog\tn\nlaufen\trun\tv\nKatze\tcat\tn\nWien\tVienna\tproper noun\n",
        "en-hu.tsv": "en\thu\tpos\ndog\tkutya\tn\nrun\tfut\tv\ncat\tmacska\tn\nVienna\tBécs\tproper noun\n",
        "de-hu.tsv": "de\thu\tpos\nKatze\tmacska\tn\n",
    }
    return workspace_of(tmp_path_factory.mktemp("listed"), files)
