"""What the cascade asks of an LLM and what it gets back. Neither side knows the other's code."""

from dataclasses import dataclass

from pydantic import BaseModel

from router.cascade.decision import Degraded, Usage


@dataclass(frozen=True, slots=True)
class Question:
    """One structured call."""

    name: str
    """The prompt's name: "turn", "output", "shape" or "choice"."""
    system: str
    user: str
    """A JSON object. Its "request" is the person's cleaned text."""
    schema: type[BaseModel]


@dataclass(frozen=True, slots=True)
class Reply:
    """Either a validated answer, an instance of the question's schema, or the reason for none."""

    answer: BaseModel | None = None
    degraded: Degraded | None = None
    reliability: float = 0.0
    """The measured accuracy of the model that answered."""
    usage: Usage | None = None
    cached: bool = False
