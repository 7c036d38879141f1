"""The types of the request and reply bodies, from which FastAPI checks requests and generates the OpenAPI schema."""

from functools import cache
from typing import Annotated, Any, Literal, NotRequired, Required, get_type_hints

from pydantic import BeforeValidator, ConfigDict, Field, WithJsonSchema, with_config
from typing_extensions import TypedDict  # Before Python 3.12, pydantic takes no other.

from router.arguments import ARGUMENTS, argument_schemas
from router.files.cells import without_null
from router.output.labels import Intent, Shape
from router.text.content import CONTENT_SCHEMA
from router.turn.labels import ActionType, Kind, Stance

MAX_DEADLINE_SECONDS = 300
"""Shutdown waits for the calls in flight, so a client cannot make one last for ever."""

_ABOUT_TEXT = {
    "description": "The message: a string, or content parts in OpenAI or Anthropic form.",
    "examples": ["Write 10 blogs for my site"],
}
_Text = Required[Annotated[Any, WithJsonSchema({**CONTENT_SCHEMA, **_ABOUT_TEXT})]]
_Deadline = Annotated[
    float | None, Field(strict=True, gt=0, le=MAX_DEADLINE_SECONDS, description="The seconds that the LLM may take.")
]
# An unknown argument is left for the engine to refuse, as it lists the valid ones.
_CLOSED_LATER = ConfigDict(extra="allow", json_schema_extra={"additionalProperties": False})


@cache
def request_body(call: str) -> Any:
    """The `TypedDict` of a call's body: `text` and the call's own arguments, with a bound on the deadline."""
    fields = {"text": _Text, **get_type_hints(ARGUMENTS[call], include_extras=True), "deadline": _Deadline}
    for name, schema in argument_schemas().items():
        if name in fields and without_null(schema).get("type") == "array":
            fields[name] = Annotated[fields[name], BeforeValidator(_require_array)]
    return with_config(_CLOSED_LATER)(TypedDict(f"{call.title()}Request", fields, total=False))  # type: ignore[operator]


def _require_array(value: object) -> object:
    """The engine takes any iterable, and would read a JSON object as the list of its keys."""
    if not isinstance(value, list | None):
        raise ValueError(f"must be a list, not {type(value).__name__}")
    return value


class ProposeRequest(TypedDict):
    decision: Annotated[dict[str, Any], Field(description="A turn, an output or a choice, as it was returned.")]


class ConfirmRequest(TypedDict):
    proposal: Annotated[
        Any,
        WithJsonSchema({"type": ["object", "string"]}),
        Field(description="The event or its data, unchanged, as an object or as JSON text."),
    ]
    choice: NotRequired[
        Annotated[int, Field(strict=True, ge=0, description="0: the proposed reading. 1 onwards: an alternative.")]
    ]
    shape: NotRequired[Annotated[str, Field(description="In place of a choice: any shape, offered or not.")]]
    content_mode: NotRequired[Annotated[bool, Field(strict=True, description="The mode for that shape.")]]


class Error(TypedDict):
    error: str


class Health(TypedDict):
    status: Literal["ok"]


class _TurnReading(TypedDict):
    kind: Kind
    action_type: ActionType | None
    label: str


class _OutputReading(TypedDict):
    shape: Shape
    content_mode: bool


class TurnOption(_TurnReading):
    description: str


class OutputOption(_OutputReading):
    label: str
    description: str


class ChoiceOption(TypedDict):
    label: str | None
    title: str
    description: str


class _ProposalData(TypedDict):
    id: str
    version: int
    checksum: str
    decision: Annotated[dict[str, Any], Field(description="What confirming needs. Send it back as it is.")]


class TurnProposal(_TurnReading, _ProposalData):
    subject: Literal["turn"]
    stance: NotRequired[Stance]
    alternatives: list[TurnOption]


class OutputProposal(_OutputReading, _ProposalData):
    subject: Literal["output"]
    title: str
    intent: Intent
    shape_label: str
    content_mode_label: str
    alternatives: list[OutputOption]


class ChoiceProposal(ChoiceOption, _ProposalData):
    subject: Literal["choice"]
    alternatives: list[ChoiceOption]


class Proposal(TypedDict):
    """A decision and its alternatives, worded for the person."""

    type: Literal["classification_proposal"]
    data: TurnProposal | OutputProposal | ChoiceProposal
