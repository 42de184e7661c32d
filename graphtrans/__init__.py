"""Translate words and build bilingual dictionaries.

>>> import graphtrans
>>> with graphtrans.open("graphtrans-demo") as workspace:
...     workspace.translate("slaap", source="nl", target="en")[0].target
'sleep'
"""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from graphtrans_loaders.errors import GraphtransError, InputError, UsageError
from graphtrans_loaders.progress import Reporter

if TYPE_CHECKING:
    from pathlib import Path

    from graphtrans.api.handle import Engine
    from graphtrans.api.workspace import Workspace

__all__ = ["GraphtransError", "InputError", "Reporter", "UsageError", "open"]


def open(
    path: str | Path | None = None, *, engine: Engine | None = None, reporter: Reporter | None = None
) -> Workspace:
    """A workspace with the command line's verbs as methods. Its folder is made by the first change.

    The path is by default GRAPHTRANS_WORKSPACE, else ./graphtrans-data. Notes gather in `.reporter.notes`.
    """
    from graphtrans.api.workspace import Workspace

    return Workspace(path or os.environ.get("GRAPHTRANS_WORKSPACE") or "graphtrans-data", engine, reporter)
