"""Tells the demo's made-up files from real data, by the notice that lies beside them."""

from pathlib import Path

FILES = "files"
NOTICE = "README.txt"
NOTICE_TEXT = """\
`graphtrans demo` wrote these files, and writes them again if they change. They are model-written: made-up
wikis, word lists and a corpus in the real formats. No accuracy figure may be taken from them.
"""


def has_notice(folder: Path) -> bool:
    return (folder / NOTICE).is_file() and (folder / NOTICE).read_bytes().startswith(b"`graphtrans demo`")


def is_demo_file(root: Path, path: Path) -> bool:
    """`root` is the workspace, which may have moved with its files since it read `path`."""
    folders = [folder for folder in path.parents[:2] if folder.name == FILES]
    return bool(folders) and any(map(has_notice, [*folders, root / FILES]))
