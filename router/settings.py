"""Read a router's options from `ROUTER_*` variables and a `.env` file.

Each field of `Options`, `LLM` and `Gate` whose value can be written as text has a variable, with no list of them here.
"""

import logging
import os
from collections.abc import Iterable, Mapping
from dataclasses import fields
from difflib import get_close_matches
from functools import reduce
from operator import or_
from pathlib import Path
from types import UnionType
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self, Union, get_args, get_origin, get_type_hints

from pydantic import AfterValidator, BeforeValidator, Field, Json, SecretStr, ValidationError, create_model
from pydantic_settings import BaseSettings, SettingsConfigDict

from router.cascade.gate import Gate
from router.errors import ConfigError
from router.files.env_file import EnvFile, read_env_file
from router.llm.config import LLM, SQLITE
from router.llm.providers import PROVIDERS
from router.options import Options

_PREFIX = "router_"
_ENV_FILE = Path(".env")
_FORM = "write NAME=value, and close any quote"


def _split(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


def _members(hint: Any) -> tuple[Any, ...]:
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


def _variable_type(hint: Any) -> Any:
    """Return the type that an option's variable is parsed as, or None if text cannot spell the option."""
    members = _members(hint)
    if any(get_origin(member) is Literal for member in members):
        return Annotated[str, AfterValidator(lambda word: word.strip().lower())]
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
_PATHS = [name for name, hint in get_type_hints(Options).items() if os.PathLike[str] in _members(hint)]
_FIELDS: dict[str, Any] = {name: (kind | None, None) for name, kind in (_ROUTER | _GATE | _LLM).items()}
_Variables: Any = create_model("Variables", __base__=BaseSettings, **_FIELDS)


class Settings(_Variables):
    """The variables, less their prefix and in lower case. One that was not given is None."""

    model_config = SettingsConfigDict(
        alias_generator=lambda name: _PREFIX + name, env_ignore_empty=True, enable_decoding=False, extra="ignore"
    )

    api_key: SecretStr | None = None
    token: SecretStr | None = None
    _file: EnvFile

    if TYPE_CHECKING:  # A type checker cannot see the derived fields.

        def __getattr__(self, name: str) -> Any: ...
        def __setattr__(self, name: str, value: Any) -> None: ...

    @classmethod
    def read(cls, **overrides: Any) -> Self:
        """Read the overrides that are not None, then the environment, then `.env`."""
        file = read_env_file(_ENV_FILE)
        unset = {_PREFIX + name for name in cls.model_fields} - _environment()
        given: dict[str, Any] = {name: value for name, value in file.values.items() if name in unset}
        given |= {_PREFIX + name: value for name, value in overrides.items() if value is not None}
        try:
            settings = cls(**given)
        except ValidationError as error:
            problems = (f"{str(e['loc'][0]).upper()}: {e['msg']}" for e in error.errors())
            raise ConfigError("; ".join(problems)) from None
        settings._file = file
        return settings

    @classmethod
    def read_and_warn(cls) -> Self:
        """`read`, and log the `warnings`."""
        settings = cls.read()
        for warning in settings.warnings():
            logging.getLogger("router").warning("%s", warning)
        return settings

    def warnings(self) -> list[str]:
        """Name each line of `.env` that is unreadable, and each variable that is no setting. No value is shown."""
        found = [f"{_ENV_FILE}, line {line}: cannot read {name or 'it'}; {_FORM}" for line, name in self._file.faults]
        known = type(self).model_fields
        for variable in sorted({*_environment(), *self._file.values}):
            if variable.startswith(_PREFIX) and (name := variable.removeprefix(_PREFIX)) not in known:
                hint = "".join(
                    f"; did you mean {(_PREFIX + each).upper()}?" for each in get_close_matches(name, known, 1)
                )
                found.append(f"{ascii(variable.upper())[1:-1]} is not a setting, and is ignored{hint}")
        return found

    def server_token(self) -> str | None:
        """Return the token. If its line is unreadable, raise `ConfigError`, or a server would be open to all."""
        for line, name in self._file.faults:
            if name == "ROUTER_TOKEN" and name.lower() not in _environment():
                raise ConfigError(f"{_ENV_FILE}, line {line}: will not serve while {name} is unreadable; {_FORM}")
        return self.token.get_secret_value() if self.token else None

    def files(self) -> list[Path]:
        """Return the files that a router with these settings reads or writes."""
        paths = [path for path in self._given(_PATHS).values() if isinstance(path, str)]
        if self.cache and self.cache.startswith(SQLITE):
            paths.append(self.cache.removeprefix(SQLITE))
        files = [_ENV_FILE, *map(Path, paths)]
        if self.llm and self.fixtures:
            files += Path(self.fixtures).glob(f"*-{'[0-9a-f]' * 16}.json")
        if isinstance(self.encoder, str):
            files += [file for pattern in ("*.onnx", "*.json") for file in Path(self.encoder).glob(pattern)]
        return files

    def router_options(self) -> dict[str, Any]:
        """Return the keyword arguments for `Router` that were given."""
        options = self._given(_ROUTER)
        if thresholds := self._given(_GATE):
            options["gate"] = Gate(**{name.removeprefix("gate_"): value for name, value in thresholds.items()})
        if (cache := options.get("cache", "").lower()) in ("none", "memory"):
            options["cache"] = None if cache == "none" else cache
        if model := options.get("llm"):
            given = self._given(_LLM)
            provider_key = None if self.api_key or self.base_url else self._provider_key(model)
            given["api_key"] = self.api_key.get_secret_value() if self.api_key else provider_key
            given["fallbacks"] = [LLM(each, api_key=self._provider_key(each)) for each in given.get("fallbacks", ())]
            options["llm"] = LLM(model, **given)
        return options

    def _given(self, names: Iterable[str]) -> dict[str, Any]:
        return {name: value for name in names if (value := getattr(self, name)) not in (None, "")}

    def _provider_key(self, model: str) -> str | None:
        """The key in `.env`, unless the environment has one, which the model's client reads by itself."""
        provider = PROVIDERS.get(model.partition("/")[0])
        if provider is None or not (variable := provider.key_variable) or os.environ.get(variable):
            return None
        return self._file.values.get(variable.lower())


def _environment() -> set[str]:
    """The names, in lower case, of the variables that have a value."""
    return {name.lower() for name, value in os.environ.items() if value}
