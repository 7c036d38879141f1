"""The `LLM` options. Importing this loads no SDK."""

import json
import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, fields
from pathlib import Path
from types import MappingProxyType
from typing import Any, Literal, get_args
from urllib.parse import urlsplit

from router.cascade.question import Question, Reply
from router.errors import ConfigError

FixtureMode = Literal["replay", "record", "record_missing"]
Structured = Literal["schema", "json", "text"]

_PROVIDERS = ("openai", "anthropic")
_RESERVED_PARAMS = frozenset({"model", "messages", "system", "stream", "response_format", "tools"})


@dataclass(frozen=True, repr=False)
class LLM:
    """A model to ask when the local tiers are unsure, and the limits on asking it."""

    model: str
    """`"openai/MODEL"` or `"anthropic/MODEL"`. The prefix names the wire format."""
    _: KW_ONLY
    base_url: str | None = None
    """Another server. It is sent `api_key` alone, never the provider's key from the environment."""
    api_key: str | None = None
    client: Any = field(default=None, hash=False)
    """The caller's own async SDK client (Azure, Bedrock, Vertex). It is never closed."""
    deadline: float = 3.0
    """Seconds for the whole call: queue, cache, retries and fallbacks."""
    attempts: int = 2
    """The most HTTP requests that one call sends to this model."""
    max_concurrency: int = 32
    max_tokens: int = 2048
    """An answer takes about 50. The rest is room for a model that reasons first."""
    params: Mapping[str, Any] | None = field(default=None, hash=False)
    """More fields for the request body, such as `reasoning_effort`. `None` leaves a field out."""
    reliability: float = 0.9
    """The confidence of this model's answers. The default is an assumption: `router eval` measures it."""
    fallbacks: Sequence["LLM | str"] = ()
    fixtures: str | os.PathLike[str] | None = None
    fixture_mode: FixtureMode = "replay"
    structured: Structured = "schema"
    """For a server without JSON-schema support: `"json"` if it has a JSON mode, else `"text"`."""

    def __post_init__(self) -> None:
        self._check_endpoint()
        self._check_limits()
        _check_choice("structured", self.structured, get_args(Structured))
        _check_choice("fixture_mode", self.fixture_mode, get_args(FixtureMode))
        if self.fixtures is None and self.fixture_mode != "replay":
            raise ConfigError(f"fixture_mode={self.fixture_mode!r} needs fixtures, the folder to record into")
        object.__setattr__(self, "fixtures", _folder(self.fixtures))
        object.__setattr__(self, "params", _frozen_params(self.params))
        object.__setattr__(self, "fallbacks", _fallbacks(self.fallbacks))

    @property
    def provider(self) -> str:
        """`"openai"` or `"anthropic"`."""
        return self.model.partition("/")[0]

    @property
    def name(self) -> str:
        """The model's name as the provider knows it."""
        return self.model.partition("/")[2]

    def _check_endpoint(self) -> None:
        if not isinstance(self.model, str) or self.provider not in _PROVIDERS or not self.name.strip():
            raise ConfigError(
                f'The model must be "openai/MODEL" or "anthropic/MODEL", not {self.model!r}. '
                'For an OpenAI-compatible server, use "openai/MODEL" with base_url.'
            )
        if self.base_url is not None and not _is_http_url(self.base_url):
            raise ConfigError("base_url must be an http or https URL, such as http://127.0.0.1:8080/v1")
        if self.api_key is not None and not _fits_a_header(self.api_key):
            raise ConfigError("api_key must be a non-empty ASCII string with no line break or outer spaces")
        if self.client is not None and (self.base_url is not None or self.api_key is not None):
            raise ConfigError("A client has its own address and key: give client, or base_url and api_key")

    def _check_limits(self) -> None:
        for name in ("attempts", "max_concurrency", "max_tokens"):
            value = getattr(self, name)
            if isinstance(value, bool) or not isinstance(value, int) or value < 1:
                raise ConfigError(f"{name} must be a whole number of at least 1, not {value!r}")
        if not _is_number(self.deadline) or not 0 < self.deadline < math.inf:
            raise ConfigError(f"deadline must be a positive, finite number of seconds, not {self.deadline!r}")
        if not _is_number(self.reliability) or not 0 <= self.reliability <= 1:
            raise ConfigError(f"reliability must be a number from 0 to 1, not {self.reliability!r}")

    def __repr__(self) -> str:
        shown = [repr(self.model)]
        for option in fields(LLM)[1:]:
            value = getattr(self, option.name)
            if value == option.default:
                continue
            if option.name == "base_url":
                value = public_url(value)
            secret = option.name in ("api_key", "client", "params")
            shown.append(f"{option.name}={'...' if secret else repr(value)}")
        return f"LLM({', '.join(shown)})"

    def __getstate__(self) -> dict[str, Any]:
        if self.client is not None:
            raise ConfigError("An LLM with a client cannot be pickled: build the router in each worker")
        return {**self.__dict__, "params": None if self.params is None else dict(self.params)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, params=_frozen_params(state["params"]))


class ScriptedLLM(LLM):
    """An LLM that answers by itself, with no provider, cache or thread behind it."""

    def reply(self, question: Question) -> Reply:
        raise NotImplementedError


def public_url(url: str) -> str:
    """The URL without the parts that may hold a secret."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _fits_a_header(key: object) -> bool:
    return isinstance(key, str) and key.isascii() and key.isprintable() and key == key.strip() != ""


def _is_http_url(url: object) -> bool:
    if not isinstance(url, str) or not url.isprintable() or " " in url:
        return False
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _check_choice(name: str, value: object, valid: tuple[str, ...]) -> None:
    if value not in valid:
        raise ConfigError(f"{name} must be one of {', '.join(valid)}, not {value!r}")


def _folder(fixtures: object) -> Path | None:
    if fixtures is None:
        return None
    if not isinstance(fixtures, str | os.PathLike) or not os.fspath(fixtures):
        raise ConfigError(f"fixtures must be a folder's path, not {fixtures!r}")
    return Path(fixtures)


def _frozen_params(params: object) -> Mapping[str, Any] | None:
    if params is None:
        return None
    if not isinstance(params, Mapping):
        raise ConfigError(f"params must be a dict, not {type(params).__name__}")
    try:
        copied = json.loads(json.dumps(dict(params), allow_nan=False))
    except (TypeError, ValueError) as error:
        raise ConfigError(f"params must hold JSON values only: {error}") from None
    for name in ("extra_body", "extra_headers", "extra_query"):
        if not isinstance(copied.get(name, {}), dict):
            raise ConfigError(f"params[{name!r}] must be a dict")
    copied.update(copied.pop("extra_body", {}))
    if reserved := _RESERVED_PARAMS.intersection(copied):
        raise ConfigError(f"params cannot set {', '.join(sorted(reserved))}: the router writes that itself")
    return MappingProxyType(copied)


def _fallbacks(given: object) -> tuple[LLM, ...]:
    if isinstance(given, str | LLM):
        given = [given]
    if not isinstance(given, Sequence):
        raise ConfigError(f"fallbacks must be a list of LLMs or model names, not {type(given).__name__}")
    fallbacks = tuple(each if isinstance(each, LLM) else LLM(each) for each in given)
    for fallback in fallbacks:
        if fallback.fallbacks or fallback.fixtures or isinstance(fallback, ScriptedLLM):
            raise ConfigError(f"The fallback {fallback.model} must be a live model, without fallbacks or fixtures")
    return fallbacks
