import gzip
import json
import multiprocessing
import pickle
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from huggingface_hub import try_to_load_from_cache

from router import ConfigError, Router, Taxonomy
from router.api import engine_of
from router.classifier.encoder import Encoder
from tests.support.shop import EXAMPLES

PARAPHRASE = "the courier never showed up"


@pytest.fixture(scope="module")
def taxonomy(encoder):
    return Taxonomy.fit(EXAMPLES, encoder=encoder)


@pytest.fixture
def saved(taxonomy, tmp_path):
    taxonomy.save(tmp_path / "shop.taxonomy")
    return tmp_path / "shop.taxonomy"


def linked(folder, encoder):
    folder.mkdir()
    for file in ("tokenizer.json", "onnx/model.onnx"):
        (folder / Path(file).name).symlink_to(try_to_load_from_cache(encoder, file))
    return folder


def test_an_encoder_reads_a_paraphrase_and_knows_what_is_unrelated(taxonomy):
    texts = [PARAPHRASE, "I forgot my credentials", "reimburse me", "Who is the tallest giraffe in the zoo?", ""]
    assert [Router().choose_sync(taxonomy, text).label for text in texts] == [
        "shipping",
        "account",
        "refund",
        None,
        None,
    ]


def test_a_loaded_or_pickled_copy_chooses_alike(taxonomy, saved):
    copies = [Taxonomy.load(saved), pickle.loads(pickle.dumps(taxonomy))]
    assert [Router().choose_sync(copy, PARAPHRASE) for copy in copies] == [
        Router().choose_sync(taxonomy, PARAPHRASE)
    ] * 2


def test_fitting_with_an_encoder_is_deterministic(encoder, saved, tmp_path):
    Taxonomy.fit(EXAMPLES, encoder=encoder).save(tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == saved.read_bytes()


async def test_the_encoder_runs_off_the_event_loop_and_the_watchers_on_it(taxonomy, monkeypatch):
    encoding, watching, encode = [], [], Encoder.encode
    monkeypatch.setattr(Encoder, "encode", lambda *given: encoding.append(threading.current_thread()) or encode(*given))
    router = Router(on_decision=lambda _: watching.append(threading.current_thread()))
    alone = await router.choose(taxonomy, PARAPHRASE)
    streamed = [
        choice async for choice in engine_of(router).each([("choose", {"taxonomy": taxonomy, "text": PARAPHRASE})])
    ]
    assert streamed == [alone]
    assert len(encoding) == 2
    assert threading.current_thread() not in encoding
    assert watching == [threading.current_thread()] * 2


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_worker_uses_its_parents_encoder(taxonomy):
    def work():
        sys.exit(Router().choose_sync(taxonomy, PARAPHRASE).label != "shipping")

    worker = multiprocessing.get_context("fork").Process(target=work, daemon=True)
    worker.start()
    worker.join(60)
    assert worker.exitcode == 0


def test_a_folder_may_stand_in_for_the_name(encoder, taxonomy, saved, tmp_path):
    folder = linked(tmp_path / "model", encoder)
    moved = Taxonomy.load(saved, encoder=folder)
    assert moved.encoder == str(folder)
    assert Router().choose_sync(moved, PARAPHRASE) == Router().choose_sync(taxonomy, PARAPHRASE)


def test_another_model_than_the_fitted_one_is_refused(saved):
    line, _, body = gzip.decompress(saved.read_bytes()).partition(b"\n")
    header = json.loads(line)
    header["meanings"]["probe"].reverse()
    saved.write_bytes(gzip.compress(json.dumps(header).encode() + b"\n" + body))
    with pytest.raises(ConfigError, match="is not the model that this taxonomy was fitted with"):
        Taxonomy.load(saved)


def test_an_encoder_that_cannot_be_had_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    (tmp_path / "broken").mkdir()
    for file in ("tokenizer.json", "model.onnx"):
        (tmp_path / "broken" / file).write_text("{")
    for name, message in {
        tmp_path: "has no tokenizer.json",
        tmp_path / "broken": "is damaged",
        "./no/such/folder": "neither a folder nor a model hub name",
        "nobody/nothing": "cannot get tokenizer.json",
    }.items():
        with pytest.raises(ConfigError, match=message):
            Taxonomy.fit({"a": ["b"]}, encoder=name)


@pytest.mark.parametrize(
    ("missing", "printed"), [("scipy sklearn", "shipping"), ("numpy onnxruntime", "intent-shape-router[semantic]")]
)
def test_serving_needs_the_semantic_extra_and_not_the_train_extra(saved, missing, printed):
    program = f"""
import sys
sys.modules.update(dict.fromkeys({missing.split()}))
from router.api import engine_of
from router import ConfigError, Router, Taxonomy
try:
    print(Router().choose_sync(Taxonomy.load(sys.argv[1]), {PARAPHRASE!r}).label)
except ConfigError as error:
    print(error)
"""
    assert printed in subprocess.check_output([sys.executable, "-c", program, saved], text=True)
