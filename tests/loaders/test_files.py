import bz2
import gzip
import lzma
import random

import pytest

from graphtrans_loaders import files
from graphtrans_loaders.errors import InputError
from graphtrans_loaders.files import CutShortError, blocks, head, open_bytes

TEXT = b"".join(b"line %d\n" % number for number in range(20_000))
PACKERS = [gzip.compress, lzma.compress, bz2.compress]


@pytest.fixture(scope="module")
def large():
    """Content, and its two bz2 streams: enough for the parallel decompressor."""
    halves = [random.Random(seed).randbytes(1_100_000) for seed in (1, 2)]
    return b"".join(halves), [bz2.compress(half) for half in halves]


def read(path, content):
    path.write_bytes(content)
    with open_bytes(path) as stream:
        return stream.read()


@pytest.mark.parametrize("pack", [bytes, *PACKERS])
def test_every_stream_is_read_whatever_the_name(tmp_path, pack):
    assert read(tmp_path / "file", pack(TEXT) + pack(b"end")) == TEXT + b"end"
    assert head(tmp_path / "file", 9) == b"line 0\nli"


@pytest.mark.parametrize("pack", PACKERS)
def test_cut_and_corrupt_archives_are_named(tmp_path, pack):
    packed = pack(TEXT)
    with pytest.raises(CutShortError, match="file ends too early"):
        read(tmp_path / "file", packed[:-20])
    with pytest.raises(InputError, match="file is a corrupt archive"):
        read(tmp_path / "file", packed[:200] + bytes(50) + packed[250:])


def test_large_bz2_files_fail_in_the_same_words(tmp_path, large):
    content, (first, second) = large
    assert read(tmp_path / "file", first + second) == content
    for kept in (12, 5000, -3):
        with pytest.raises(CutShortError):
            read(tmp_path / "file", first + second[:kept])
    with pytest.raises(InputError, match="corrupt archive"):
        read(tmp_path / "file", first + second[:5000] + bytes(50) + second[5050:])


def test_blocks_stop_after_the_separator_and_report_the_whole_file(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "BLOCK_BYTES", 1000)
    path, done = tmp_path / "file", []
    path.write_bytes(gzip.compress(TEXT + b"rest"))
    *whole, rest = blocks(path, b"9\n", done.append)
    assert len(whole) > 1
    assert all(block.endswith(b"9\n") for block in whole)
    assert (b"".join(whole), rest, sum(done)) == (TEXT, b"rest", path.stat().st_size)


def test_an_endless_line_is_refused(tmp_path):
    (tmp_path / "file").write_bytes(b"x" * (32 * 2**20 + 1))
    with pytest.raises(InputError, match="limit of 32 MiB"):
        list(blocks(tmp_path / "file", b"\n", print))
