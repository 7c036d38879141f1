"""The two questions that the LLM is asked about an output: their prompts, and the answers that they take."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from string import Template
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    SkipValidation,
    TypeAdapter,
    ValidationError,
    create_model,
    model_validator,
)

from router.cascade.question import prompt
from router.output.catalog import CATALOG, Catalog
from router.output.decision import CustomProperty
from router.output.extract.count import MAX_COUNT
from router.output.extract.horizon import MAX_DAYS
from router.output.extract.properties import MAX_PROPERTIES
from router.output.extract.title import printable
from router.output.labels import COMPLEXITIES, INTENTS, SHAPES, Complexity, Intent, Shape

_TITLE_CHARACTERS, _NAME_CHARACTERS = 120, 60
_EXAMPLE = re.compile(r"^\{.*\n\{.*\n", re.MULTILINE)
_SENTENCE_END = re.compile(r'(?<=\.) (?=[A-Z"])')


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
    catalog: ClassVar[Catalog] = CATALOG

    shape: Shape
    content_mode: bool
    second_shape: Shape | None
    second_content_mode: bool | None


class OutputAnswer(BaseModel, defer_build=True):
    catalog: ClassVar[Catalog] = CATALOG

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


@lru_cache(maxsize=128)
def answer_model(name: str, catalog: Catalog) -> type[BaseModel]:
    """The answer to the "shape" or "output" prompt, with the catalog's labels."""
    built_in: type[BaseModel] = ShapeAnswer if name == "shape" else OutputAnswer
    if catalog.is_default:
        return built_in
    shape = _one_of(catalog.shapes)
    types = {"intent": _one_of(catalog.intents), "shape": shape, "second_shape": shape | None}
    fields: dict[str, Any] = {field: (kind, ...) for field, kind in types.items() if field in built_in.model_fields}
    model = create_model(built_in.__name__, __base__=built_in, **fields)
    model.catalog = catalog  # type: ignore[attr-defined]
    return model


def _one_of(labels: Iterable[str]) -> Any:
    """A type that takes these names, and gives a built-in label as its enum's member."""
    by_name = {str(label): label for label in labels}
    return Annotated[Literal[tuple(by_name)], AfterValidator(lambda name: by_name[name])]


@lru_cache(maxsize=128)
def system_prompt(name: str, catalog: Catalog = CATALOG) -> str:
    """The "shape" or "output" prompt, filled in from the catalog."""
    parts = {
        "shapes": _listed(catalog.shapes),
        "intents": _listed(catalog.intents),
        "complexities": _listed(COMPLEXITIES),
        "forced": _forced(catalog),
        "own": "",
    }
    if own := [shape for shape in catalog.shapes if shape not in SHAPES]:
        parts["own"] = f"\n- Where one of these shapes fits, it outranks the rules below: {', '.join(own)}."
    # The catalog's own text goes in last, so that none of it is dropped for a word that it uses.
    later = {part: f"${{{part}}}" for part in parts}
    text = prompt(name, readings=prompt("readings", **later), **later)
    removed = [*(SHAPES.keys() - catalog.shapes.keys()), *(INTENTS.keys() - catalog.intents.keys())]
    return Template(_without(text, removed) if removed else text).substitute(parts)


def _forced(catalog: Catalog) -> str:
    modes = {"false": False, "true": True}
    forcing = {word: [s for s, each in catalog.shapes.items() if each.content_mode is m] for word, m in modes.items()}
    return "".join(f" It is always {word} for {', '.join(shapes)}." for word, shapes in forcing.items() if shapes)


def _without(text: str, labels: Iterable[str]) -> str:
    """A prompt less the examples and the sentences that speak of these labels."""
    speaks = re.compile(rf"\b(?:{'|'.join(labels)})s?\b").search
    text = _EXAMPLE.sub(lambda example: "" if speaks(example[0]) else example[0], text)
    lines = []
    for line in text.split("\n"):
        bullet = "- " * line.startswith("- ")
        kept = [each for each in _SENTENCE_END.split(line.removeprefix(bullet)) if not speaks(each)]
        lines += [bullet + " ".join(kept)] if kept else []
    return "\n".join(lines).replace("Examples:\n\n", "")


def _listed(records: Mapping[Any, Any]) -> str:
    return "\n".join(f"- {label}: {record.description}." for label, record in records.items())
