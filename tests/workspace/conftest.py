import shutil

import pytest
from wikis import write_dump, write_sitelinks

import graphtrans


@pytest.fixture(scope="session")
def _loaded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("loaded")
    write_dump(folder / "files" / "nl.xml", "nl", {"A": "[[Kat|poes]]"})
    write_dump(folder / "files" / "en.xml", "en", {"A": "[[cat]]"})
    write_sitelinks(folder / "files" / "items.sql", {"nl": "Kat", "en": "Cat"})
    with graphtrans.open(folder / "workspace") as workspace:
        workspace.load(folder / "files")
    return workspace.path, write_dump(folder / "files" / "en.xml", "en", {"A": "[[Cat|kitten]]"})


@pytest.fixture
def loaded(_loaded, tmp_path):
    """The workspace of `cli`, where poes is cat, and a changed dump that makes it kitten."""
    return shutil.copytree(_loaded[0], tmp_path / "workspace"), _loaded[1]
