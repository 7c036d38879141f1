"""What each endpoint takes. These types both check a body and describe it in the OpenAPI schema."""

from functools import cache
from typing import Annotated, Any, Required

from pydantic import ConfigDict, Field, StrictBool, TypeAdapter, ValidationError, WithJsonSchema, with_config
from pydantic_core import from_json
from typing_extensions import TypedDict  # Before Python 3.12, pydantic takes no other.

from router.cascade.flow import Ask, Escalate
from router.errors import InputError
from router.output.catalog import Complexity, Intent, Shape
from router.output.pins import PRESETS
from router.text.content import MAX_CHARACTERS

MAX_DEADLINE_SECONDS = 300
"""Shutdown waits for the calls in flight, so a client cannot make one last for ever."""

_PART = {
    "type": "object",
    "required": ["type"],
    "properties": {"type": {"type": "string"}, "text": {"type": "string"}},
}
_PARTS = {"type": "array", "items": {"anyOf": [{"type": "string"}, _PART]}}
_MESSAGE = {
    "type": "object",
    "required": ["role"],
    "properties": {"role": {"type": "string"}, "content": {"anyOf": [{"type": "string"}, _PARTS, {"type": "null"}]}},
}
_SELECTOR = list(dict.fromkeys([*(preset.value for preset in PRESETS), *(shape.value for shape in Shape)]))


def _checked_later(description: str, **schema: Any) -> WithJsonSchema:
    """For a field that the router itself checks, with a better message and without copying it."""
    return WithJsonSchema({"description": description, **schema})


_Text = Annotated[
    Any,
    _checked_later(
        "The message: a string, or content parts in OpenAI or Anthropic form.",
        anyOf=[{"type": "string", "maxLength": MAX_CHARACTERS}, _PARTS],
        examples=["Write 10 blogs for my site"],
    ),
]
_History = Annotated[Any, _checked_later("The messages before the text.", type=["array", "null"], items=_MESSAGE)]
_OutputAs = Annotated[Any, _checked_later('The value of an "Output as" selector.', enum=[*_SELECTOR, None])]
_Deadline = Annotated[
    float, Field(strict=True, gt=0, le=MAX_DEADLINE_SECONDS, description="Seconds that the LLM may take.")
]
# The router names an unknown argument, and lists the valid ones.
_ARGUMENTS = ConfigDict(extra="allow", json_schema_extra={"additionalProperties": False})


class _CallRequest(TypedDict, total=False):
    text: Required[_Text]
    history: _History
    escalate: Escalate | None
    ask: Ask | None
    deadline: _Deadline | None
    tag: Annotated[str | None, Field(description="Echoed on the decision.")]


@with_config(_ARGUMENTS)
class TriageRequest(_CallRequest, total=False):
    page: Annotated[Any, Field(description="A snapshot of the page that the person sees. Never sent to the LLM.")]


@with_config(_ARGUMENTS)
class ClassifyRequest(_CallRequest, total=False):
    intent: Intent | None
    shape: Shape | None
    content_mode: StrictBool | None
    complexity: Complexity | None
    output_as: _OutputAs
    shapes: Annotated[list[Shape], Field(min_length=1, fail_fast=True, description="What you can render.")] | None


@with_config(_ARGUMENTS)
class RouteRequest(TriageRequest, ClassifyRequest, total=False):
    pass


@with_config(_ARGUMENTS)
class ChooseRequest(_CallRequest, total=False):
    labels: Annotated[list[str], Field(fail_fast=True, description="Choose among these labels only.")] | None


class ProposeRequest(TypedDict):
    decision: Annotated[dict[str, Any], Field(description="A turn, an output or a choice, as it was returned.")]


class ConfirmRequest(TypedDict):
    proposal: Annotated[
        Any,
        _checked_later("The event or its data, unchanged, as an object or as JSON text.", type=["object", "string"]),
    ]
    choice: Annotated[int, Field(strict=True, ge=0, description="0: the proposed reading. 1 onwards: an alternative.")]


@cache
def adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def parse(kind: type, body: bytes) -> dict[str, Any]:
    """The fields of a JSON body of this type."""
    try:
        # This parser bounds nesting and the length of numbers, and its messages quote nothing.
        fields = from_json(body, allow_inf_nan=False, cache_strings="keys")
    except ValueError as error:
        hint = " (a lone surrogate is not Unicode text)" if "hex escape" in str(error) else ""
        raise InputError(f"the body is not valid JSON: {error}{hint}") from None
    if not isinstance(fields, dict):
        raise InputError("the body must be a JSON object")
    try:
        checked: dict[str, Any] = adapter(kind).validate_python(fields)
    except ValidationError as error:
        raise InputError(first_problem(error)) from None
    return checked


def first_problem(error: ValidationError) -> str:
    problem = error.errors(include_input=False, include_url=False)[0]
    return f"{'.'.join(map(str, problem['loc']))[:80]}: {problem['msg']}"
