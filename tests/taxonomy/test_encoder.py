import gzip
import json
import multiprocessing
import pickle
import subprocess
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import onnxruntime
import pytest
from huggingface_hub import try_to_load_from_cache

from router import ConfigError, Router, Taxonomy
from router.api import engine_of
from router.classifier.encoder import Encoder
from router.classifier.encoder_files import EncoderSettings, read_settings
from router.taxonomy.taxonomy import refitted
from tests.support.shop import EXAMPLES

PARAPHRASE = "the courier never showed up"
LONG = "my parcel is late, " * 52 + "so reimburse me, " * 30
STORED = Path(__file__).parents[1] / "stored"
POOLING, SENTENCE, TOKENIZER = "1_Pooling/config.json", "sentence_bert_config.json", "tokenizer_config.json"
PROMPTS = "config_sentence_transformers.json"


@pytest.fixture(scope="module")
def taxonomy(encoder):
    return Taxonomy.fit(EXAMPLES, encoder=encoder)


@pytest.fixture
def saved(taxonomy, tmp_path):
    taxonomy.save(tmp_path / "shop.taxonomy")
    return tmp_path / "shop.taxonomy"


def linked(folder, encoder, configs=None):
    (folder / "1_Pooling").mkdir(parents=True)
    for file, config in (configs or {}).items():
        (folder / file).write_text(json.dumps(config))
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
    await Router().choose(taxonomy, PARAPHRASE)  # A process's first call encodes the warm-up's texts too.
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


@pytest.mark.parametrize(
    ("config", "pool"),
    [
        ({"pooling_mode_mean_tokens": True}, lambda states: states.mean(axis=0)),
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, lambda states: states[0]),
        ({"pooling_mode_max_tokens": True}, lambda states: states.max(axis=0)),
        ({"pooling_mode": "lasttoken"}, lambda states: states[-1]),
        ({"pooling_mode": "weightedmean"}, lambda states: np.arange(1, len(states) + 1) @ states),
        (
            {"pooling_mode_mean_sqrt_len_tokens": True, "pooling_mode_cls_token": True},
            lambda states: np.hstack([states[0], states.sum(axis=0) / len(states) ** 0.5]),
        ),
    ],
)
def test_pooling_is_the_models_own_and_skips_the_padding(encoder, tmp_path, config, pool):
    folder = linked(tmp_path, encoder, {POOLING: config})
    model = Encoder(folder, threads=1)
    ids = np.array([model.tokenizer.encode(PARAPHRASE).ids])
    given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    expected = pool(onnxruntime.InferenceSession(str(folder / "model.onnx")).run(None, given)[0][0])
    assert model.encode([PARAPHRASE, PARAPHRASE * 3])[0] == pytest.approx(expected / np.linalg.norm(expected), abs=1e-5)


def test_a_model_is_fed_as_its_configuration_says_and_its_own_pooled_output_is_read(encoder, tmp_path, monkeypatch):
    fed = {}

    class Decoder:
        def __init__(self, *args, **options):
            pass

        def get_inputs(self):
            return [SimpleNamespace(name=name) for name in ("input_ids", "attention_mask", "position_ids")]

        def get_outputs(self):
            return [SimpleNamespace(name=name) for name in ("token_embeddings", "sentence_embedding")]

        def run(self, outputs, inputs):
            fed.update({name: value.tolist() for name, value in inputs.items()}, outputs=outputs)
            return [np.ones((len(inputs["input_ids"]), 4))]

    monkeypatch.setattr(onnxruntime, "InferenceSession", Decoder)
    sides = {"padding_side": "left", "truncation_side": "left", "pad_token": {"content": "[MASK]"}}
    model = Encoder(linked(tmp_path, encoder, {TOKENIZER: sides, SENTENCE: {"max_seq_length": 4}}))
    model.encode(["a", "a b c"])
    tokens = ["[MASK] [CLS] a [SEP]", "[CLS] b c [SEP]"]
    assert fed == {
        "input_ids": [[model.tokenizer.token_to_id(token) for token in row.split()] for row in tokens],
        "attention_mask": [[0, 1, 1, 1], [1, 1, 1, 1]],
        "position_ids": [[0, 0, 1, 2], [0, 1, 2, 3]],
        "outputs": ["sentence_embedding"],
    }


@pytest.mark.parametrize(
    ("configs", "tokens"),
    [
        ({}, 256),
        ({SENTENCE: {"max_seq_length": 384}, TOKENIZER: {"model_max_length": 512}}, 384),
        ({TOKENIZER: {"model_max_length": 512}, "config.json": {"max_position_embeddings": 512}}, 512),
        ({TOKENIZER: {"model_max_length": 1e30}, "config.json": {"max_position_embeddings": 514}}, 512),
        ({TOKENIZER: {"model_max_length": 1e30}}, 256),
    ],
)
def test_the_length_is_the_models_own(encoder, tmp_path, configs, tokens):
    model = Encoder(linked(tmp_path, encoder, configs), threads=1)
    whole, cut, shorter = model.encode(["a " * count for count in (600, tokens - 2, tokens - 3)])
    assert whole.tolist() == cut.tolist() != shorter.tolist()


@pytest.mark.parametrize(
    ("configs", "message"),
    [
        ({POOLING: {"pooling_mode": "median"}}, "pooling is 'median'"),
        ({POOLING: {"pooling_mode_mean_tokens": False}}, "pooling is"),
        ({SENTENCE: {"max_seq_length": "long"}}, "max_tokens is 'long'"),
        ({PROMPTS: {"default_prompt_name": "query", "prompts": {}}}, "query"),
        ({TOKENIZER: []}, "tokenizer_config.json of the encoder"),
    ],
)
def test_a_configuration_that_cannot_be_followed_is_refused(encoder, tmp_path, configs, message):
    with pytest.raises(ConfigError, match=message):
        Taxonomy.fit(EXAMPLES, encoder=linked(tmp_path, encoder, configs))


def test_a_cached_model_whose_configuration_cannot_be_had_gets_the_defaults_and_a_warning(
    encoder, tmp_path, monkeypatch, caplog
):
    snapshot = linked(tmp_path, encoder)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("router.classifier.encoder_files.find", lambda name, file: snapshot / file)
    assert read_settings(encoder) == EncoderSettings(output="sentence_embedding")
    assert "Cannot get the configuration" in caplog.text


def test_the_query_prefix_is_by_default_the_models_default_prompt(encoder, tmp_path):
    folder = linked(tmp_path, encoder, {PROMPTS: {"default_prompt_name": "q", "prompts": {"q": "query: "}}})
    prompted, plain = Encoder(folder), Encoder(folder, settings=read_settings(str(folder), ""))
    assert prompted.encode([PARAPHRASE]).tolist() == plain.encode([f"query: {PARAPHRASE}"]).tolist()


def test_the_settings_and_the_prefix_stay_with_the_taxonomy(encoder, tmp_path):
    examples = {label: texts[::5] for label, texts in EXAMPLES.items()}
    folder = linked(tmp_path / "cls", encoder, {POOLING: {"pooling_mode": "cls"}})
    fitted = Taxonomy.fit(examples, encoder=folder, query_prefix="query: ")
    fitted.save(tmp_path / "file")
    moved = Taxonomy.load(tmp_path / "file", encoder=linked(tmp_path / "bare", encoder))
    taxonomies = (fitted, moved, refitted(fitted, []), Taxonomy.fit(examples, encoder=folder))
    first, *others = (Router().choose_sync(each, PARAPHRASE) for each in taxonomies)
    assert [choice == first for choice in others] == [True, True, False]


def test_a_query_prefix_must_be_text_and_have_an_encoder():
    with pytest.raises(ConfigError, match="query_prefix is read by an encoder"):
        Taxonomy.fit(EXAMPLES, query_prefix="query: ")
    with pytest.raises(ConfigError, match="query_prefix must be a string"):
        Taxonomy.fit(EXAMPLES, encoder="some/model", query_prefix=1)


@pytest.mark.parametrize(
    ("file", "confidences"), [("taxonomy-1-encoder.gz", [0.5233, 0.5709]), ("taxonomy-2-encoder.gz", [0.7434, 0.6753])]
)
def test_a_stored_taxonomy_keeps_its_vectors_whatever_the_model_now_states(encoder, tmp_path, file, confidences):
    """The confidences are those of the release that wrote the file. The second text ends past 256 tokens."""
    folder = linked(tmp_path, encoder, {POOLING: {"pooling_mode": "max"}, SENTENCE: {"max_seq_length": 64}})
    stored = Taxonomy.load(STORED / file, encoder=folder)
    stored.save(tmp_path / "again")
    for taxonomy in (Taxonomy.load(STORED / file), stored, Taxonomy.load(tmp_path / "again")):
        choices = [Router().choose_sync(taxonomy, text) for text in (PARAPHRASE, LONG)]
        assert [choice.confidence for choice in choices] == pytest.approx(confidences, abs=0.002)
