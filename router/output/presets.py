"""The values of an "Output as" selector."""

from router.cascade.decision import Frozen
from router.output.catalog import Shape


class Preset(Frozen):
    """A selector's entry and what it pins; None pins nothing."""

    value: str
    label: str
    shape: Shape | None
    content_mode: bool | None


PRESETS = tuple(
    # Unvalidated, so that importing the package builds no validator.
    Preset.model_construct(value=value, label=label, shape=shape, content_mode=content_mode)
    for value, label, shape, content_mode in (
        ("auto", "Auto", None, None),
        ("list", "List", Shape.CHECKLIST, True),
        ("plan", "Plan", Shape.PROJECT, False),
        ("calendar", "Calendar", Shape.CALENDAR, True),
        *(
            (shape.value, shape.label, shape, None)
            for shape in Shape
            if shape not in (Shape.CHECKLIST, Shape.PROJECT, Shape.CALENDAR)
        ),
    )
)
