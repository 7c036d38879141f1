"""Find and load the encoder tier: a fine-tuned model, with the calibration and the gate that were fitted for it."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from router.classifier.model import Heads
from router.errors import ConfigError

CALIBRATION = "calibration.json"
_PACKAGE = "router_encoder"
_INSTALL = 'run `pip install ./encoder` in a checkout, or `pip install "git+URL#subdirectory=encoder"` with its git URL'
# The encoder's share of the odds for a message that the first tier can read too.
_SHARE = 0.6


class EncoderTier(NamedTuple):
    predict: Callable[[str, str], Heads]
    """The probabilities for a message and its context."""
    curves: Mapping[str, Mapping[str, Sequence[float]]]
    """The calibration curves of each label set."""
    thresholds: Mapping[str, float]
    """Its gate, in place of the default one."""


def pooled(own: Heads, encoded: Heads, *, readable: bool) -> Heads:
    """The first tier's odds and the encoder's together. Heads and classes are joined by name."""
    share = _SHARE if readable else 1.0
    return own | {
        head: {name: share * odds.get(name, 0.0) + (1 - share) * chance for name, chance in own[head].items()}
        for head, odds in encoded.items()
        if head in own
    }


def load_encoder(folder: str | PathLike[str] | None) -> EncoderTier:
    """The tier in this folder, or else the installed one. All routers share one copy."""
    if folder is not None:
        return _load(Path(folder).resolve())
    if not ((found := find_spec(_PACKAGE)) and found.origin):
        raise ConfigError(f"the encoder is not installed: {_INSTALL}")
    return _load(Path(found.origin).parent)


@cache
def _load(folder: Path) -> EncoderTier:
    if missing := [name for name in ("numpy", "onnxruntime", "tokenizers") if not find_spec(name)]:
        raise ConfigError(f"the encoder needs {' and '.join(missing)}: {_INSTALL}")
    from router.classifier.fine_tuned import FineTuned

    try:
        tier = EncoderTier(FineTuned(folder).predict, **json.loads((folder / CALIBRATION).read_bytes()))
        tier.predict("Is this the router's encoder?", "")
    except Exception as error:  # Neither library's errors have a narrower root.
        reason = f"{type(error).__name__}: {error}".partition("\n")[0][:200]
        raise ConfigError(f"{folder} holds no encoder for the router, or a damaged one ({reason})") from None
    return tier
