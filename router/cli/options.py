"""The options that commands share, and the router that they describe.

Each is a parameter's annotation, named by the parameter: `llm: options.Llm = None`.
"""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from router.api import Router
from router.errors import ConfigError

if TYPE_CHECKING:
    from router import Taxonomy
    from router.settings import Settings


def _llm(flag: str, metavar: str, text: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=text, rich_help_panel="LLM", show_default=False)


Llm = Annotated[str | None, _llm("--llm", "PROVIDER/MODEL", "The model to ask when unsure; none turns it off.")]
BaseUrl = Annotated[str | None, _llm("--base-url", "URL", "Another server. It is sent ROUTER_API_KEY only.")]
Deadline = Annotated[float | None, _llm("--deadline", "SECONDS", "The time that one call may take.")]
MaxConcurrency = Annotated[int | None, _llm("--max-concurrency", "N", "The most requests at once.")]
Cache = Annotated[str | None, _llm("--cache", "URL", "none, memory, sqlite:///PATH or redis://HOST.")]
Fixtures = Annotated[Path | None, _llm("--fixtures", "FOLDER", "A folder of recorded exchanges.")]
FixtureMode = Annotated[str | None, _llm("--fixture-mode", "MODE", "replay, record or record_missing.")]
Escalate = Annotated[str | None, _llm("--escalate", "WHEN", "When to ask the LLM: auto, always or never.")]
TaxonomyFile = Annotated[
    Path | None, typer.Option("--taxonomy", metavar="FILE", help="Choose among the labels of a fitted taxonomy.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def read_settings(**flags: Any) -> "Settings":
    """The flags that were given, over the `ROUTER_*` variables, over `.env`. Flags are named as settings are."""
    from router.settings import Settings

    settings = Settings.read(**{name: str(flag) if isinstance(flag, Path) else flag for name, flag in flags.items()})
    if settings.llm and settings.llm.lower() == "none":
        return settings.model_copy(update={"llm": None, "audit_rate": None})
    if not 0 < (1 if flags.get("deadline") is None else flags["deadline"]) < math.inf:
        raise ConfigError(f"--deadline must be a positive number of seconds, not {flags['deadline']:g}")
    for name in ("base_url", "fixtures", "fixture_mode"):
        if flags.get(name) is not None and not settings.llm:
            raise ConfigError(f"--{name.replace('_', '-')} needs a model: give --llm PROVIDER/MODEL or set ROUTER_LLM")
    return settings


def build_router(**flags: Any) -> Router:
    """The router of `read_settings(**flags)`."""
    return Router(**read_settings(**flags).router_options())


def load_taxonomy(path: Path) -> "Taxonomy":
    from router import Taxonomy

    return Taxonomy.load(path)
