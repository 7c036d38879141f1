"""Finding a sentence encoder's files, and reading its configuration as sentence-transformers does."""

import json
import logging
import re
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal

from huggingface_hub import hf_hub_download, list_repo_files, try_to_load_from_cache
from pydantic import BaseModel, Field, ValidationError

from router.errors import ConfigError

TOKENIZER, MODEL_FILES = "tokenizer.json", ("onnx/model.onnx", "model.onnx")

Pooling = Literal["cls", "max", "mean", "mean_sqrt_len_tokens", "weightedmean", "lasttoken"]

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_CONFIGS = (
    "1_Pooling/config.json",
    "sentence_bert_config.json",
    "config_sentence_transformers.json",
    "tokenizer_config.json",
    "config.json",
)
# In the order that their vectors are joined.
_POOLING_FLAGS: dict[str, Pooling] = {
    "pooling_mode_cls_token": "cls",
    "pooling_mode_max_tokens": "max",
    "pooling_mode_mean_tokens": "mean",
    "pooling_mode_mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
    "pooling_mode_weightedmean_tokens": "weightedmean",
    "pooling_mode_lasttoken": "lasttoken",
}
# A tokenizer with no limit states a huge one.
_NO_LIMIT = 10**9


class EncoderSettings(BaseModel, frozen=True, extra="forbid"):
    """How a text becomes a vector. Version 1 taxonomies and the shipped weights need these defaults unchanged."""

    pooling: Annotated[tuple[Pooling, ...], Field(min_length=1)] = ("mean",)
    output: str | None = None
    """The output to read if the model has it, in place of its first."""
    max_tokens: Annotated[int, Field(strict=True, gt=2, lt=_NO_LIMIT)] = 256
    truncation_side: Literal["left", "right"] = "right"
    padding_side: Literal["left", "right"] = "right"
    pad_token: str | None = None
    lowercase: bool = False
    prefix: str = ""


def find(name: str, *files: str) -> str:
    """The path of the first of these files that the model has."""
    if Path(name).is_dir():
        for file in files:
            if (Path(name) / file).is_file():
                return str(Path(name) / file)
        raise ConfigError(f"the encoder's folder {name!r} has no {' or '.join(files)}")
    if not _HUB_NAME.fullmatch(name):
        raise ConfigError(f"the encoder {name!r} is neither a folder nor a model hub name such as owner/model")
    reason = ""
    # A model that was downloaded once opens with no request, and does not change under a fitted taxonomy.
    for fetch, file in product((try_to_load_from_cache, hf_hub_download), files):
        try:
            if isinstance(path := fetch(name, file), str):
                return path
        except Exception as error:  # The hub client raises its HTTP library's errors too.
            reason = type(error).__name__
    raise ConfigError(
        f"cannot get {files[0]} of the encoder {name!r} ({reason}); check the name and the network, "
        "and that the model has an ONNX export"
    )


def read_settings(name: str, prefix: str | None = None) -> EncoderSettings:
    """The model's own settings, and the defaults where it states none. `prefix` replaces its default prompt."""
    folder = Path(find(name, TOKENIZER)).parent
    if not Path(name).is_dir():
        _download_configs(name, folder)
    pooling, sentence, prompts, tokenizer, model = (_read_config(name, folder, file) for file in _CONFIGS)
    try:
        modes = pooling.get("pooling_mode") or [mode for flag, mode in _POOLING_FLAGS.items() if pooling.get(flag)]
        pad_token, prompt = tokenizer.get("pad_token"), prompts.get("default_prompt_name")
        stated = {
            "pooling": ([modes] if isinstance(modes, str) else modes) if pooling else None,
            "output": "sentence_embedding",
            "max_tokens": sentence.get("max_seq_length") or _most_tokens(tokenizer, model),
            "truncation_side": tokenizer.get("truncation_side"),
            "padding_side": tokenizer.get("padding_side"),
            "pad_token": pad_token["content"] if isinstance(pad_token, dict) else pad_token,
            "lowercase": sentence.get("do_lower_case"),
            "prefix": prompts["prompts"][prompt] if prefix is None and prompt else prefix,
        }
        return EncoderSettings.model_validate({key: value for key, value in stated.items() if value is not None})
    except ValidationError as error:
        problem = error.errors()[0]
        reason = f"{problem['loc'][0]} is {problem['input']!r}"
    except (KeyError, TypeError) as error:
        reason = f"{type(error).__name__}: {error}"
    raise ConfigError(f"the configuration of the encoder {name!r} cannot be followed ({reason[:200]})")


def _most_tokens(tokenizer: dict[str, Any], model: dict[str, Any]) -> Any:
    limit, positions = tokenizer.get("model_max_length") or _NO_LIMIT, model.get("max_position_embeddings") or 0
    if 0 < positions < limit:
        return positions - 2  # RoBERTa and its kin reserve two positions.
    return int(limit) if limit < _NO_LIMIT else None


def _download_configs(name: str, snapshot: Path) -> None:
    """Most models lack some of the files, so `config.json` comes last and shows that the hub was asked."""
    last = snapshot / _CONFIGS[-1]
    if last.is_file() and any((snapshot / file).is_file() for file in MODEL_FILES):
        return
    with suppress(Exception):  # As in `find`.
        listed = list_repo_files(name, revision=snapshot.name)
        for file in _CONFIGS:
            if file in listed:
                hf_hub_download(name, file, revision=snapshot.name)
    if not last.is_file():
        logging.getLogger("router").warning("Cannot get the configuration of the encoder %r, so defaults apply", name)


def _read_config(name: str, folder: Path, file: str) -> dict[str, Any]:
    if not (folder / file).is_file():
        return {}
    with suppress(OSError, ValueError, RecursionError):
        if isinstance(config := json.loads((folder / file).read_bytes()), dict):
            return config
    raise ConfigError(f"{file} of the encoder {name!r} cannot be read as a JSON object")
