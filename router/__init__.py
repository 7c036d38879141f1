"""Tells a generation engine what a message wants before it spends a generation on it."""

from typing import TYPE_CHECKING

from router.api import Router
from router.cascade.gate import Gate
from router.cascade.proposal import Proposal
from router.cascade.rules import Rule
from router.errors import ConfigError, FixtureMiss, InputError, RouterError
from router.llm.config import LLM
from router.output.catalog import PRESETS, Catalog
from router.output.decision import Output
from router.output.labels import Complexity, Intent, Shape
from router.route import Route
from router.taxonomy.decision import Choice
from router.turn.decision import Turn
from router.turn.labels import ActionType, Kind, Stance

__version__ = "0.2.0"

if TYPE_CHECKING:
    from router.taxonomy.taxonomy import Taxonomy
else:

    def __getattr__(name: str) -> type:
        """`Taxonomy` loads on first use, so a program without one starts sooner."""
        if name != "Taxonomy":
            raise AttributeError(f"module 'router' has no attribute {name!r}")
        from router.taxonomy.taxonomy import Taxonomy

        return Taxonomy


__all__ = [
    "LLM",
    "PRESETS",
    "ActionType",
    "Catalog",
    "Choice",
    "Complexity",
    "ConfigError",
    "FixtureMiss",
    "Gate",
    "InputError",
    "Intent",
    "Kind",
    "Output",
    "Proposal",
    "Route",
    "Router",
    "RouterError",
    "Rule",
    "Shape",
    "Stance",
    "Taxonomy",
    "Turn",
]
