"""The keyword arguments of a router's calls: the one model for Python, HTTP bodies, rows of files and flags.

Each argument may be left out or None. The server, the file readers and the command line read its type and
description from the JSON schema of these classes.
"""

from collections.abc import Iterable, Mapping
from datetime import date, datetime
from functools import cache
from typing import Annotated, Any

from pydantic import ConfigDict, Field, GetPydanticSchema, PlainValidator, TypeAdapter, ValidationError, with_config
from pydantic_core import core_schema
from typing_extensions import TypedDict  # Before Python 3.12, pydantic takes no other.

from router.cascade.flow import Ask, Escalate
from router.cascade.label_set import shown
from router.errors import InputError
from router.output.catalog import CATALOG
from router.output.decision import Output
from router.output.labels import Complexity, Intent, Shape
from router.text.allowance import UNLIMITED, Allowance
from router.text.history import HISTORY_SCHEMA, History
from router.validation import Text, explain, must_be

_LONGEST_DEADLINE = 1e9
_CHECKED_WHOLE = frozenset({"tag", "previous", "shapes", "labels"})
_CLOSED = ConfigDict(extra="forbid")


def _checked_later(description: str, **schema: Any) -> Any:
    """Describe an argument that is checked where it is used, against the labels in play and without a copy."""
    return GetPydanticSchema(
        lambda *_: core_schema.any_schema(),
        lambda *_: {"anyOf": [schema, {"type": "null"}], "description": description},
    )


def _label(description: str, values: Iterable[str]) -> Any:
    return _checked_later(description, type="string", enum=list(map(str, values)))


def _as_date(given: object) -> date | None:
    if isinstance(given, str):
        try:
            given = datetime.fromisoformat(given.strip())
        except ValueError:
            raise ValueError(f"must be an ISO date such as 2027-03-15, not {shown(given)}") from None
    if not isinstance(given, date | None):
        raise ValueError(f"must be a date, a datetime or an ISO string, not {type(given).__name__}")
    return given.date() if isinstance(given, datetime) else given


class CallArguments(TypedDict, total=False):
    history: Annotated[History | None, _checked_later("The messages before the text.", **HISTORY_SCHEMA)]
    escalate: Annotated[Escalate | None, Field(description="When to ask the LLM.")]
    ask: Annotated[Ask | None, Field(description="What needs the person's confirmation.")]
    deadline: Annotated[
        float | None,
        Field(strict=True, gt=0, lt=_LONGEST_DEADLINE, description="The seconds that the LLM may take."),
        must_be("a positive number of seconds"),
    ]
    tag: Annotated[Text | None, Field(description="A string to echo on the decision."), must_be("a string")]


@with_config(_CLOSED)
class TriageArguments(CallArguments, total=False):
    page: Annotated[object, Field(description="A snapshot of the page that the person sees. It is never sent on.")]


@with_config(_CLOSED)
class ClassifyArguments(CallArguments, total=False):
    intent: Annotated[str | None, _label("Pin the intent.", Intent)]
    shape: Annotated[str | None, _label("Pin the shape.", Shape)]
    content_mode: Annotated[bool | None, _checked_later("Pin true for the items, false for the steps.", type="boolean")]
    complexity: Annotated[str | None, _label("Pin the complexity.", Complexity)]
    output_as: Annotated[str | None, _label('The value of an "Output as" selector.', CATALOG.selector)]
    shapes: Annotated[
        Iterable[str] | None,
        _checked_later(
            "The shapes that your engine can render.",
            type="array",
            items={"type": "string", "enum": list(map(str, Shape))},
            minItems=1,
        ),
    ]
    previous: Annotated[
        Output | Mapping[str, Any] | str | None,
        _checked_later("The output that the text may revise, as it was returned.", type="object"),
    ]
    today: Annotated[
        date | str | None,
        PlainValidator(_as_date, json_schema_input_type=str | None),
        Field(description="The person's date, as 2027-03-15. With it, a stated deadline gives the time horizon."),
    ]


@with_config(_CLOSED)
class RouteArguments(TriageArguments, ClassifyArguments, total=False):
    pass


@with_config(_CLOSED)
class ChooseArguments(CallArguments, total=False):
    labels: Annotated[
        Iterable[str] | None,
        _checked_later("Choose among these of the taxonomy's labels only.", type="array", items={"type": "string"}),
    ]


ARGUMENTS: dict[str, Any] = {
    "triage": TriageArguments,
    "classify": ClassifyArguments,
    "route": RouteArguments,
    "choose": ChooseArguments,
}
ARGUMENT_NAMES: dict[str, frozenset[str]] = {call: model.__optional_keys__ for call, model in ARGUMENTS.items()}


@cache
def _adapter(call: str) -> TypeAdapter[dict[str, Any]]:
    return TypeAdapter(ARGUMENTS[call])


def check_arguments(call: str, arguments: Mapping[str, Any], allowance: Allowance = UNLIMITED) -> dict[str, Any]:
    """Return the validated arguments of a call, or raise an `InputError` that names the cause."""
    if unknown := arguments.keys() - ARGUMENT_NAMES[call]:
        valid = ", ".join(sorted(ARGUMENT_NAMES[call]))
        raise InputError(f"{call} has no argument {shown(min(map(str, unknown)))}; it takes: {valid}")
    if allowance is not UNLIMITED:
        for name in _CHECKED_WHOLE.intersection(arguments):
            allowance.spend_on(arguments[name])
    try:
        return _adapter(call).validate_python(arguments)
    except ValidationError as error:
        raise InputError(explain(error)) from None


@cache
def argument_schemas() -> dict[str, dict[str, Any]]:
    """The JSON schema of every argument of any call, by its name."""
    return {name: schema for call in ARGUMENTS for name, schema in _adapter(call).json_schema()["properties"].items()}
