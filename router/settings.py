"""Read a router's options from `ROUTER_*` variables and a `.env` file.

Each field of `Options`, `LLM` and `Gate` whose value can be written as text has a variable, with no list of them here.
"""

import os
from collections.abc import Iterable, Mapping
from dataclasses import fields
from functools import reduce
from operator import or_
from pathlib import Path
from types import UnionType
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self, Union, get_args, get_origin, get_type_hints

from pydantic import BeforeValidator, Field, Json, SecretStr, ValidationError, create_model
from pydantic_settings import BaseSettings, DotEnvSettingsSource, SettingsConfigDict

from router.cascade.gate import Gate
from router.errors import ConfigError
from router.files.text import NOT_TEXT, detect_encoding
from router.llm.config import LLM
from router.llm.providers import PROVIDERS
from router.options import Options

_PREFIX = "router_"
_ENV_FILE = Path(".env")


def _split(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


def _members(hint: Any) -> tuple[Any, ...]:
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


def _variable_type(hint: Any) -> Any:
    """Return the type that an option's variable is parsed as, or None if text cannot spell the option."""
    members = [str if get_origin(member) is Literal else member for member in _members(hint)]
    if scalars := [kind for kind in (bool, int, float, str) if kind in members]:
        # Where an option takes a flag or a path, "true" is the flag.
        return Annotated[reduce(or_, scalars), Field(union_mode="left_to_right")] if scalars[1:] else scalars[0]
    for member in members:
        origin = get_origin(member)
        if origin in (Mapping, dict):
            return Json[dict[str, Any]]
        if isinstance(origin, type) and issubclass(origin, Iterable) and str in _members(get_args(member)[0]):
            return Annotated[list[str], BeforeValidator(_split)]
    return None


def _variables(model: Any, prefix: str = "") -> dict[str, Any]:
    hints = get_type_hints(model)
    return {prefix + field.name: kind for field in fields(model) if (kind := _variable_type(hints[field.name]))}


_ROUTER = _variables(Options)
_GATE = _variables(Gate, "gate_")
# The model's own variable is ROUTER_LLM.
_LLM = {name: kind for name, kind in _variables(LLM).items() if name != "model"}
_FIELDS: dict[str, Any] = {name: (kind | None, None) for name, kind in (_ROUTER | _GATE | _LLM).items()}
_Variables: Any = create_model("Variables", __base__=BaseSettings, **_FIELDS)


class Settings(_Variables):
    """The variables, less their prefix and in lower case. One that was not given is None."""

    # With `env_prefix`, older releases of pydantic-settings take a bare TOKEN in .env for ROUTER_TOKEN.
    model_config = SettingsConfigDict(
        alias_generator=lambda name: _PREFIX + name, env_ignore_empty=True, enable_decoding=False, extra="ignore"
    )

    api_key: SecretStr | None = None
    token: SecretStr | None = None

    if TYPE_CHECKING:  # A type checker cannot see the derived fields.

        def __getattr__(self, name: str) -> Any: ...
        def __setattr__(self, name: str, value: Any) -> None: ...

    @classmethod
    def read(cls, **overrides: Any) -> Self:
        """Read the overrides that are not None, then the environment, then `.env`."""
        path, encoding = _env_file()
        given = {_PREFIX + name: value for name, value in overrides.items() if value is not None}
        try:
            return cls(_env_file=path, _env_file_encoding=encoding, **given)
        except ValidationError as error:
            problems = (f"{str(e['loc'][0]).upper()}: {e['msg']}" for e in error.errors())
            raise ConfigError("; ".join(problems)) from None

    def router_options(self) -> dict[str, Any]:
        """Return the keyword arguments for `Router` that were given."""
        options = self._given(_ROUTER)
        if thresholds := self._given(_GATE):
            options["gate"] = Gate(**{name.removeprefix("gate_"): value for name, value in thresholds.items()})
        if options.get("cache", "").lower() == "none":
            options["cache"] = None
        if model := options.get("llm"):
            given = self._given(_LLM)
            provider_key = None if self.api_key or self.base_url else _provider_key(model)
            given["api_key"] = self.api_key.get_secret_value() if self.api_key else provider_key
            given["fallbacks"] = [LLM(each, api_key=_provider_key(each)) for each in given.get("fallbacks", ())]
            options["llm"] = LLM(model, **given)
        return options

    def _given(self, names: Iterable[str]) -> dict[str, Any]:
        return {name: value for name in names if (value := getattr(self, name)) not in (None, "")}


def _provider_key(model: str) -> str | None:
    """The key in `.env`, unless the environment has one, which the model's client reads by itself."""
    provider = PROVIDERS.get(model.partition("/")[0])
    if provider is None or not (variable := provider.key_variable) or os.environ.get(variable):
        return None
    path, encoding = _env_file()
    return DotEnvSettingsSource(Settings, env_file=path, env_file_encoding=encoding).env_vars.get(variable.lower())


def _env_file() -> tuple[Path | None, str | None]:
    """Return `.env`, if there is one, and its encoding: Windows tools save it with a byte order mark or as UTF-16."""
    if not os.path.isfile(_ENV_FILE):
        return None, None
    try:
        encoding = detect_encoding(_ENV_FILE.read_bytes())
    except OSError as error:
        raise ConfigError(f"cannot read {_ENV_FILE}: {error.strerror}") from None
    if encoding is None:
        raise ConfigError(f"{_ENV_FILE}: {NOT_TEXT}")
    return _ENV_FILE, encoding
