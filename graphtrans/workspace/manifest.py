"""The manifest: the list of a workspace's parts. Replacing this one file is what commits a change."""

import json
import os
import uuid
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from graphtrans.workspace.scratch import patiently, replacing
from graphtrans_loaders.errors import GraphtransError

FORMAT = 1
MANIFEST = "manifest.json"


@dataclass(frozen=True)
class Part:
    """A folder under parts/ that is written once and never changed."""

    folder: str
    meta: dict[str, Any] = field(default_factory=dict)
    needs: dict[str, str] = field(default_factory=dict)
    """The name and folder of each part that this one was made from."""


@dataclass
class Manifest:
    format: int = FORMAT
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    generation: int = 0
    parts: dict[str, Part] = field(default_factory=dict)


def read_manifest(root: Path) -> Manifest:
    """An empty manifest if the workspace does not exist yet."""
    if os.fsencode(root) != str(root).encode(errors="replace"):  # as polars and LadybugDB would spell it
        raise GraphtransError(
            f"The path {root} is not spelled in UTF-8. Set PYTHONUTF8=1, or choose a workspace with a plain name."
        )
    path = root / MANIFEST
    try:
        stored = json.loads(patiently(path.read_bytes))
        if stored["format"] > FORMAT:
            raise GraphtransError(
                f"{root} was written by a newer graphtrans (format {stored['format']}; this one reads "
                f"{FORMAT}). Upgrade graphtrans to open it."
            )
        parts = {name: Part(**part) for name, part in stored["parts"].items()}
        return Manifest(stored["format"], stored["id"], stored["generation"], parts)
    except FileNotFoundError:
        return Manifest()
    except NotADirectoryError as error:
        raise GraphtransError(f"{root} is a file. A workspace is a folder: choose another path.") from error
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise GraphtransError(
            f"{path} is not a graphtrans manifest, or is damaged. Restore it, or choose another workspace."
        ) from error


def write_manifest(root: Path, manifest: Manifest) -> None:
    with replacing(root / MANIFEST) as scratch:
        scratch.write_text(json.dumps(asdict(manifest), indent=1), encoding="utf-8")
