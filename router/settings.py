"""A router's options from `ROUTER_*` variables and a `.env` file."""

import io
import os
from typing import Annotated, Any

from dotenv import dotenv_values
from pydantic import Json, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from router.cascade.gate import Gate
from router.errors import ConfigError, InputError
from router.files.text import read_text
from router.llm.config import LLM

_PREFIX = "ROUTER_"
_LLM_OPTIONS = (
    *("base_url", "deadline", "attempts", "max_concurrency", "max_tokens", "params", "reliability"),
    *("fixtures", "fixture_mode", "structured"),
)
_ROUTER_OPTIONS = ("ask", "when_unsure", "instructions", "audit_rate", "traffic_log", "learned")


class Settings(BaseSettings):
    """None leaves the library's default in place."""

    model_config = SettingsConfigDict(env_prefix=_PREFIX, env_ignore_empty=True, extra="ignore")

    llm: str | None = None
    base_url: str | None = None
    api_key: SecretStr | None = None
    deadline: float | None = None
    attempts: int | None = None
    max_concurrency: int | None = None
    max_tokens: int | None = None
    params: Annotated[Json[dict[str, Any]] | None, NoDecode] = None
    reliability: float | None = None
    fallbacks: str = ""
    structured: str | None = None
    fixtures: str | None = None
    fixture_mode: str | None = None
    cache: str | None = None
    gate_turn: float | None = None
    gate_output: float | None = None
    gate_intent: float | None = None
    gate_complexity: float | None = None
    ask: str | None = None
    when_unsure: str | None = None
    prefixes: str = ""
    instructions: str | None = None
    audit_rate: float | None = None
    traffic_log: str | None = None
    learned: str | None = None
    token: SecretStr | None = None

    @classmethod
    def read(cls, **overrides: Any) -> "Settings":
        """The overrides that are not None, then the environment, then `.env`."""
        filed: dict[str, Any] = {
            name.removeprefix(_PREFIX).lower(): value
            for name, value in _env_file().items()
            if name.startswith(_PREFIX) and not os.environ.get(name)
        }
        try:
            return cls(**filed | {name: value for name, value in overrides.items() if value is not None})
        except ValidationError as error:
            problems = (f"{_PREFIX}{str(e['loc'][0]).upper()}: {e['msg']}" for e in error.errors())
            raise ConfigError("; ".join(problems)) from None

    def router_options(self) -> dict[str, Any]:
        """Keyword arguments for `Router`."""
        options = self._given(_ROUTER_OPTIONS)
        thresholds = self._given(tuple(name for name in type(self).model_fields if name.startswith("gate_")))
        options["gate"] = Gate(**{name.removeprefix("gate_"): value for name, value in thresholds.items()})
        options["prefixes"] = _listed(self.prefixes)
        if self.cache:
            options["cache"] = None if self.cache.lower() == "none" else self.cache
        if self.llm:
            key = self.api_key.get_secret_value() if self.api_key else None
            options["llm"] = LLM(
                self.llm,
                api_key=key or (None if self.base_url else _provider_key(self.llm)),
                fallbacks=[LLM(model, api_key=_provider_key(model)) for model in _listed(self.fallbacks)],
                **self._given(_LLM_OPTIONS),
            )
        return options

    def _given(self, names: tuple[str, ...]) -> dict[str, Any]:
        return {name: value for name in names if (value := getattr(self, name)) not in (None, "")}


def _listed(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


def _provider_key(model: str) -> str | None:
    """The SDKs read their key from the environment, but not from `.env`."""
    variable = f"{model.partition('/')[0].upper()}_API_KEY"
    return None if os.environ.get(variable) else _env_file().get(variable)


def _env_file() -> dict[str, str]:
    """The values in `.env`, which Windows tools save with a byte order mark or as UTF-16."""
    try:
        text = read_text(".env") if os.path.isfile(".env") else ""
    except InputError as error:
        raise ConfigError(str(error)) from None
    return {name.upper(): value for name, value in dotenv_values(stream=io.StringIO(text)).items() if value}
