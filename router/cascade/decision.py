"""What every decision carries, whatever its labels."""

from enum import StrEnum
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

Probability = Annotated[float, Field(ge=0, le=1)]


class Frozen(BaseModel):
    """An immutable record. Its validator is built on first use, which keeps `import router` quick."""

    model_config = ConfigDict(frozen=True, defer_build=True, json_schema_serialization_defaults_required=True)


class Source(StrEnum):
    """The tier that gave the main answer."""

    PINNED = "pinned"
    RULES = "rules"
    CLASSIFIER = "classifier"
    LLM = "llm"
    USER = "user"
    DEFAULT = "default"


class Cause(StrEnum):
    """Why the LLM gave no answer."""

    TIMEOUT = "timeout"
    RATE_LIMITED = "rate_limited"
    AUTH = "auth"
    UNAVAILABLE = "unavailable"
    BAD_REQUEST = "bad_request"
    REFUSED = "refused"
    TRUNCATED = "truncated"
    INVALID = "invalid"
    BREAKER_OPEN = "breaker_open"
    OVERLOADED = "overloaded"


class Evidence(Frozen):
    """A rule's hit. `start` and `end` index the original text, in code points."""

    rule: str
    text: str
    start: int
    end: int


class Degraded(Frozen):
    """The LLM was wanted and gave no answer. `detail` holds no key and none of the person's text."""

    cause: Cause
    detail: str


class Usage(Frozen):
    """What a call spent on the LLM."""

    model: str
    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    def plus(self, other: "Usage | None") -> "Usage":
        """The sum of both, under the later one's model."""
        if other is None:
            return self
        return Usage(
            model=other.model,
            requests=self.requests + other.requests,
            input_tokens=self.input_tokens + other.input_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
        )


_ABOUT_THE_CALL = frozenset({"usage", "cached", "elapsed_ms", "tag"})


class Decision(Frozen):
    """The fields common to `Turn`, `Output` and `Choice`. Equality ignores the last four, which describe the call.

    Attributes:
        confidence: The chance that the main answer is right.
        scores: That chance for each label.
        confident: It passed the gate, or the caller, the LLM or the person settled it.
        ambiguous: A rule or the LLM found two readings that both stand, or the matrix changed the LLM's shape.
        needs_confirmation: Ask the person first, with `proposal()`.
        source: The tier that gave the main answer.
        reasoning: Why, in one sentence.
        evidence: The rules' hits in the text.
        degraded: Why the LLM gave no answer, if it was wanted and gave none.
        usage: What the call spent on the LLM.
        cached: The cache answered.
        elapsed_ms: The time that the call took.
        tag: The caller's own tag.
    """

    confidence: Probability
    scores: dict[str, Probability]
    confident: bool
    ambiguous: bool = False
    needs_confirmation: bool = False
    source: Source
    reasoning: str
    evidence: tuple[Evidence, ...] = ()
    degraded: Degraded | None = None
    usage: Usage | None = None
    cached: bool = False
    elapsed_ms: float = 0.0
    tag: str | None = None

    def _substance(self) -> dict[str, Any]:
        return {name: value for name, value in self.__dict__.items() if name not in _ABOUT_THE_CALL}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Decision):
            return NotImplemented
        return type(self) is type(other) and self._substance() == other._substance()

    def __hash__(self) -> int:
        return hash((type(self), self.confidence, self.source, self.reasoning, self.evidence))
