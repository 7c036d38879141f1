import gzip
import json
import multiprocessing
import pickle
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor

import pytest

from router import ConfigError, Router, Taxonomy

TEXTS = ["refund my toaster", "see RMA-1", "a giraffe", "Please refund the rug"]


@pytest.fixture
def saved(shop, tmp_path):
    shop.save(tmp_path / "shop.taxonomy")
    return tmp_path / "shop.taxonomy"


def choices(taxonomy):
    return [Router().choose_sync(taxonomy, text) for text in TEXTS]


def test_a_loaded_or_pickled_taxonomy_chooses_alike_and_saves_the_same_bytes(shop, saved, tmp_path):
    loaded = Taxonomy.load(saved)
    assert choices(loaded) == choices(shop) == choices(pickle.loads(pickle.dumps(shop)))
    assert (loaded.labels, loaded.report) == (shop.labels, shop.report)
    loaded.save(tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == saved.read_bytes()


def test_a_process_pool_can_be_sent_a_taxonomy(shop):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert list(pool.map(Router().choose_sync, [shop] * len(TEXTS), TEXTS)) == choices(shop)


def test_without_the_extras_a_file_serves_and_fitting_names_the_extra(saved):
    program = """
import sys
sys.modules.update(dict.fromkeys(["numpy", "scipy", "sklearn", "onnxruntime", "tokenizers", "huggingface_hub"]))
from router import ConfigError, Router, Taxonomy
print(Router().choose_sync(Taxonomy.load(sys.argv[1]), "refund my toaster").label)
try:
    Taxonomy.fit({"a": ["b"]})
except ConfigError as error:
    print(error)
"""
    label, error = subprocess.check_output([sys.executable, "-c", program, saved], text=True).splitlines()
    assert label == "refund"
    assert "intent-shape-router[train]" in error


def rewritten(change, cut=0):
    def damage(content):
        line, _, body = gzip.decompress(content).partition(b"\n")
        header = json.loads(line)
        change(header)
        return gzip.compress(json.dumps(header).encode() + b"\n" + body[cut:], 1)

    return damage


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda content: content[: len(content) // 2], "is damaged"),
        (lambda content: content[:500] + bytes([content[500] ^ 1]) + content[501:], "is damaged"),
        (lambda content: b"", "is damaged"),
        (lambda content: pickle.dumps({}), "is not a router-taxonomy file"),
        (lambda content: b"refund:\n  - money back\n", "router fit"),
        (rewritten(lambda header: header.update(version=3)), "version 3, newer than"),
        (rewritten(lambda header: header.update(format="router-weights")), "is a router-weights file"),
        (rewritten(lambda header: header.pop("certainty")), "is damaged"),
        (rewritten(lambda header: header["certainty"].update(ceiling=7)), "is damaged"),
        (rewritten(lambda header: header["definition"]["labels"].pop()), "is damaged"),
        (rewritten(lambda header: header["tables"]["words"]["counts"].pop()), "is damaged"),
        (rewritten(lambda header: None, cut=1), "is damaged"),
    ],
)
def test_a_damaged_or_newer_file_gets_a_clear_error(saved, damage, message):
    saved.write_bytes(damage(saved.read_bytes()))
    with pytest.raises(ConfigError, match=message):
        Taxonomy.load(saved)


def test_a_path_that_cannot_be_used_is_named(shop, tmp_path):
    with pytest.raises(ConfigError, match=r"cannot read .*missing"):
        Taxonomy.load(tmp_path / "missing")
    with pytest.raises(ConfigError, match="cannot write"):
        shop.save(tmp_path / "no" / "folder")
