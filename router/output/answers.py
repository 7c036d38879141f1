"""The two questions that the LLM is asked about an output: their prompts, and the answers that they take."""

from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    SkipValidation,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from router.cascade.question import prompt
from router.output.catalog import CATALOG, Complexity, Intent, Shape
from router.output.decision import CustomProperty
from router.output.extract.count import MAX_COUNT
from router.output.extract.horizon import MAX_DAYS
from router.output.extract.properties import MAX_PROPERTIES
from router.output.extract.title import printable

_TITLE_CHARACTERS, _NAME_CHARACTERS = 120, 60


def _line(text: str, limit: int) -> str:
    if not 0 < len(line := printable(text)) <= limit:
        raise ValueError("empty or too long")
    return line


def _distinct(properties: tuple[CustomProperty, ...]) -> tuple[CustomProperty, ...]:
    types = {_line(each.name, _NAME_CHARACTERS).lower(): each.type for each in properties}
    return tuple(CustomProperty(name=name, type=kind) for name, kind in types.items())[:MAX_PROPERTIES]


# pydantic would read true as the number 1.
_NO_FLAG = BeforeValidator(lambda value: "" if isinstance(value, bool) else value)
_OPTIONAL: dict[str, Any] = {
    "item_count": Annotated[int | None, Field(ge=1, le=MAX_COUNT), _NO_FLAG],
    "time_horizon_days": Annotated[int | None, Field(ge=1, le=MAX_DAYS), _NO_FLAG],
    "custom_properties": Annotated[tuple[CustomProperty, ...], AfterValidator(_distinct)],
    "title": Annotated[str, AfterValidator(lambda text: _line(text, _TITLE_CHARACTERS))],
    "in_scope": bool,
    "revises": bool,
}
"""What each field must be that the local tiers can fill. Providers differ on bounds, so none is in the schema."""


# A docstring on either answer would be sent to the LLM as part of its schema.
class ShapeAnswer(BaseModel, defer_build=True):
    shape: Shape
    content_mode: bool
    second_shape: Shape | None
    second_content_mode: bool | None


class OutputAnswer(BaseModel, defer_build=True):
    in_scope: SkipValidation[bool] = True
    revises: SkipValidation[bool] = False
    intent: Intent
    shape: Shape
    content_mode: bool
    complexity: Complexity
    second_shape: Shape | None
    second_content_mode: bool | None
    item_count: SkipValidation[int | None] = None
    time_horizon_days: SkipValidation[int | None] = None
    custom_properties: SkipValidation[tuple[CustomProperty, ...]] = ()
    title: SkipValidation[str] = ""

    @model_validator(mode="after")
    def _without_bad_details(self) -> Self:
        """A bad detail counts as not given, so the labels beside it stand and no retry is spent."""
        for name in self.model_fields_set & _OPTIONAL.keys():
            try:
                setattr(self, name, _adapter(name).validate_python(getattr(self, name)))
            except ValidationError:
                setattr(self, name, OutputAnswer.model_fields[name].default)
                self.model_fields_set.discard(name)
        return self


@cache
def _adapter(name: str) -> TypeAdapter[Any]:
    return TypeAdapter(_OPTIONAL[name])


@cache
def system_prompt(name: str) -> str:
    """The "shape" or "output" prompt, filled in from the catalog."""
    forced = ", ".join(shape for shape in CATALOG.shapes if not shape.holds_items)
    readings = prompt("readings", shapes=_listed(CATALOG.shapes), forced=forced)
    return prompt(name, readings=readings, intents=_listed(CATALOG.intents), complexities=_listed(CATALOG.complexities))


def _listed(records: Mapping[Any, Any]) -> str:
    return "\n".join(f"- {label}: {record.description}." for label, record in records.items())
