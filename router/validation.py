"""Pydantic validation with messages that name the option or argument, and say what it takes."""

import re
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from router.text.content import encodable

Text = Annotated[
    str, Field(strict=True), BeforeValidator(lambda value: encodable(value) if isinstance(value, str) else value)
]
"""A string that any JSON or UTF-8 writer accepts."""

_QUOTED = re.compile(r"'([^']*)'")


def must_be(what: str) -> WrapValidator:
    """Report any fault in a field as "NAME must be `what`". Put it last among the field's annotations."""

    def validate(value: Any, handler: ValidatorFunctionWrapHandler) -> Any:
        try:
            return handler(value)
        except ValidationError as error:
            given = error.errors()[0]["input"]
            # A value of another type may be a secret, or a person's text.
            found = ascii(given)[:80] if isinstance(given, int | float) else type(given).__name__
            raise ValueError(f"must be {what}, not {found}") from None

    return WrapValidator(validate)


def explain(error: ValidationError) -> str:
    """The first problem of a failed validation, in one line."""
    problem = error.errors(include_url=False)[0]
    name, context = ".".join(map(str, problem["loc"]))[:80], problem.get("ctx", {})
    if problem["type"] in ("literal_error", "enum"):
        valid = ", ".join(_QUOTED.findall(context["expected"]))
        return f"unknown {name} {ascii(problem['input'])[:80]}; use one of: {valid}"
    if problem["type"] == "value_error":
        return f"{name} {context['error']}".lstrip()
    return f"{name}: {problem['msg']}"
