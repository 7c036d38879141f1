"""The `LLM` options and the `cache` URL. Importing this loads no SDK and reaches no store."""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, fields
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from types import MappingProxyType
from typing import Annotated, Any, Literal, get_origin
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, Field, ValidationError, create_model

from router.cascade.question import Question, Reply
from router.errors import ConfigError
from router.llm.providers import PROVIDERS, Structured
from router.validation import explain, must_be

FixtureMode = Literal["replay", "record", "record_missing"]
SQLITE = "sqlite:///"

_RESERVED_PARAMS = frozenset({"model", "messages", "system", "stream", "response_format", "tools"})


def _unless_none(test: Callable[[Any], bool], what: str) -> AfterValidator:
    """Like `must_be`, but the message says nothing of the value, which may be a secret."""

    def validate(value: object) -> object:
        if value is not None and not (isinstance(value, str) and test(value)):
            raise ValueError(f"must be {what}")
        return value

    return AfterValidator(validate)


def _fits_a_header(key: str) -> bool:
    return key.isascii() and key.isprintable() and key == key.strip() != ""


def _has_host(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _is_http_url(url: str) -> bool:
    return url.isprintable() and " " not in url and _has_host(url) and urlsplit(url).scheme in ("http", "https")


_Url = Annotated[str | None, _unless_none(_is_http_url, "an http or https URL, such as http://127.0.0.1:8080/v1")]
_Key = Annotated[
    str | None, _unless_none(_fits_a_header, "a non-empty ASCII string with no line break or outer spaces")
]
_Count = Annotated[int, Field(strict=True, ge=1), must_be("a whole number of at least 1")]
_Seconds = Annotated[
    float, Field(strict=True, gt=0, allow_inf_nan=False), must_be("a positive, finite number of seconds")
]
_Share = Annotated[float, Field(strict=True, ge=0, le=1), must_be("a number from 0 to 1")]


@dataclass(frozen=True, repr=False)
class LLM:
    """A model to ask when the local tiers are unsure, and the limits on asking it. A bad option raises `ConfigError`.

    Args:
        model: `"PROVIDER/MODEL"`, such as `"openai/gpt-6-luna"` or `"anthropic/claude-haiku-5-5"`.
        base_url: Another server. It is sent `api_key` alone, never the provider's key from the environment.
        api_key: The key. By default it is read from the provider's variable.
        client: Your own async SDK client (Azure, Bedrock, Vertex). It is never changed or closed.
        deadline: Seconds for the whole call: queue, cache, retries and fallbacks.
        attempts: The most HTTP requests that one call sends to this model.
        max_concurrency: The most requests in flight from one router.
        max_tokens: The reply's limit. An answer takes about 50, and the rest is room for reasoning.
        params: More fields for the request body, such as `reasoning_effort`. A value of None leaves a field out.
        reliability: The confidence of this model's answers. The default is an assumption: `router eval` measures it.
        fallbacks: The models to try next after a failure.
        fixtures: A folder of recorded exchanges.
        fixture_mode: Whether to replay them, record them all, or record the missing ones.
        structured: For a server without JSON-schema support: `"json"` if it has a JSON mode, else `"text"`.
    """

    model: str
    _: KW_ONLY
    base_url: _Url = None
    api_key: _Key = None
    client: Any = field(default=None, hash=False)
    deadline: _Seconds = 3.0
    attempts: _Count = 2
    max_concurrency: _Count = 32
    max_tokens: _Count = 2048
    params: Mapping[str, Any] | None = field(default=None, hash=False)
    reliability: _Share = 0.9
    fallbacks: Sequence["LLM | str"] = ()
    fixtures: str | os.PathLike[str] | None = None
    fixture_mode: FixtureMode = "replay"
    structured: Structured = "schema"

    def __post_init__(self) -> None:
        if not isinstance(self.model, str) or self.provider not in PROVIDERS or not self.name.strip():
            forms = ", ".join(f'"{prefix}/MODEL"' for prefix in PROVIDERS)
            raise ConfigError(
                f"The model must be one of {forms}, not {self.model!r}. "
                'For an OpenAI-compatible server, use "openai/MODEL" with base_url.'
            )
        try:
            _constraints().model_validate(vars(self))
        except ValidationError as error:
            raise ConfigError(explain(error)) from None
        if self.client is not None and (self.base_url is not None or self.api_key is not None):
            raise ConfigError("A client has its own address and key: give client, or base_url and api_key")
        if self.fixtures is None and self.fixture_mode != "replay":
            raise ConfigError(f"fixture_mode={self.fixture_mode!r} needs fixtures, the folder to record into")
        vars(self).update(
            fixtures=_folder(self.fixtures), params=_frozen_params(self.params), fallbacks=_fallbacks(self.fallbacks)
        )

    @property
    def provider(self) -> str:
        """The model's prefix, such as `"openai"`."""
        return self.model.partition("/")[0]

    @property
    def name(self) -> str:
        """The model's name as the provider knows it."""
        return self.model.partition("/")[2]

    def __repr__(self) -> str:
        shown = [repr(self.model)]
        for option in fields(LLM)[1:]:
            value = getattr(self, option.name)
            if value == option.default:
                continue
            if option.name == "base_url":
                value = _public_url(value)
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


class EveryCallLLM(LLM):
    """An LLM whose fixtures also cover the sure calls, which a later release may be unsure of."""


def check_cache_url(url: object) -> None:
    """Raise `ConfigError` unless `url` names a cache. The message omits it, as it may hold a password."""
    if url is None or url == "memory":
        return
    if isinstance(url, str) and url.startswith(SQLITE):
        if url.removeprefix(SQLITE) in ("", ":memory:") or "\0" in url:
            raise ConfigError("A SQLite cache needs a file, as in sqlite:///cache.db")
        return
    if not isinstance(url, str) or not url.startswith(("redis://", "rediss://")):
        raise ConfigError('cache must be None, "memory", sqlite:///FILE or redis://HOST:PORT/DB')
    if not (_has_host(url) and (urlsplit(url).path.strip("/") or "0").isdecimal()):
        raise ConfigError("A Redis cache's URL must have the form redis://[:PASSWORD@]HOST[:PORT][/DB]")
    if find_spec("redis") is None:
        raise ConfigError(
            "A Redis cache needs the redis extra: install intent-shape-router[redis] from its path or git URL"
        )


@cache
def _constraints() -> type[BaseModel]:
    """A model of the options whose annotations state their limits."""
    limited: dict[str, Any] = {f.name: (f.type, ...) for f in fields(LLM) if get_origin(f.type) in (Annotated, Literal)}
    return create_model("LLM", **limited)


def _public_url(url: str) -> str:
    """The URL without the parts that may hold a secret."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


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
