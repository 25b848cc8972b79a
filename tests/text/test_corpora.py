import gzip
import hashlib
import os
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from transformer_lib import load_corpus
from transformer_lib.text import corpora

PAIRS = [(f"Sentence {i // 2}.", f"Phrase {i}.") for i in range(1000)]


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Both corpora, in miniature, on loopback. Yields the folder that is served."""
    served = tmp_path / "served"
    served.mkdir()
    text = "".join(f"{a}\t{b}\n" for a, b in PAIRS).encode()
    with zipfile.ZipFile(served / "fra-eng.zip", "w") as archive:
        archive.writestr("fra-eng/fra.txt", text)
    for name in corpora.MULTI30K_SHA256:
        lines = "A dog.\nA cat.\n" if ".en." in name else "Ein Hund.\n@@\n"
        (served / name).write_bytes(gzip.compress(lines.encode()))
    hashes = {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in served.iterdir()}
    http = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served))
    threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
    url = f"http://127.0.0.1:{http.server_port}/"
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("TRANSFORMER_LIB_DATA", str(tmp_path / "own"))
    monkeypatch.setattr("pooch.os_cache", lambda _: tmp_path / "cache")
    monkeypatch.setattr(corpora, "TATOEBA_URL", url + "fra-eng.zip")
    zipped = (served / "fra-eng.zip").read_bytes()
    monkeypatch.setattr(corpora, "TATOEBA_ZIP_SHA1", hashlib.sha1(zipped).hexdigest())
    monkeypatch.setattr(corpora, "TATOEBA_SHA256", hashlib.sha256(text).hexdigest())
    monkeypatch.setattr(corpora, "MULTI30K_URL", url)
    monkeypatch.setattr(corpora, "MULTI30K_SHA256", hashes)
    yield served
    http.shutdown()
    http.server_close()


def test_a_download_is_cached(server):
    first = load_corpus("tatoeba")
    (server / "fra-eng.zip").unlink()
    assert load_corpus("Tatoeba") == first == corpora.split_pairs("tatoeba", PAIRS)


def test_placeholder_lines_are_dropped(server):
    assert load_corpus("multi30k-de").train == [("A dog.", "Ein Hund.")]


def test_a_wrong_checksum_is_refused(server):
    (server / "train.de.gz").write_bytes(b"something else")
    with pytest.raises(OSError, match="checksum is wrong"):
        load_corpus("multi30k-de")


def test_a_damaged_copy_is_named_when_it_cannot_be_replaced(server):
    load_corpus("multi30k-de")
    (server.parent / "cache/multi30k/val.en.gz").write_bytes(b"half")
    (server / "val.en.gz").unlink()
    with pytest.raises(OSError, match="val.en.gz has the wrong checksum. Could not download"):
        load_corpus("multi30k-de")


def test_a_differing_member_is_reported(server, monkeypatch):
    monkeypatch.setattr(corpora, "TATOEBA_SHA256", "0")
    with pytest.warns(UserWarning, match="differs"):
        load_corpus("tatoeba")


def test_a_failed_download_says_where_to_put_the_file(server, tmp_path):
    archive = (server / "fra-eng.zip").rename(tmp_path / "fra-eng.zip")
    with pytest.raises(
        OSError, match="HTTPError.* tatoeba/fra-eng.zip inside .* TRANSFORMER_LIB_DATA"
    ):
        load_corpus("tatoeba")
    (tmp_path / "own" / "tatoeba").mkdir(parents=True)
    archive.rename(tmp_path / "own" / "tatoeba" / "fra-eng.zip")
    assert load_corpus("tatoeba").train


def test_no_source_is_in_two_splits_and_the_first_translation_is_the_reference():
    corpus = corpora.split_pairs("", PAIRS)
    train, validation, test = (dict(x) for x in (corpus.train, corpus.validation, corpus.test))
    assert len(train) + len(validation) + len(test) == len(train | validation | test) == 500
    assert test and set(corpus.test + corpus.validation) <= set(PAIRS[::2])


@pytest.mark.skipif("TRANSFORMER_LIB_DATA" not in os.environ, reason="needs the corpora")
def test_the_real_corpora():
    tatoeba, multi30k = load_corpus("tatoeba"), load_corpus("multi30k-de")
    assert (len(tatoeba.validation), len(tatoeba.test)) == (1197, 1166)
    assert "The cat is on the mat." not in dict(tatoeba.train)
    assert (len(multi30k.train), len(multi30k.test)) == (28_998, 1000)
