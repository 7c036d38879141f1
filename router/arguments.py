"""The keyword arguments of a router's calls. Each one may be left out or None."""

from collections.abc import Iterable
from typing import TypedDict

from router.cascade.flow import Ask, Escalate
from router.text.content import History


class CallArguments(TypedDict, total=False):
    history: History | None
    escalate: Escalate | None
    ask: Ask | None
    deadline: float | None
    tag: str | None


class TriageArguments(CallArguments, total=False):
    page: object


class ClassifyArguments(CallArguments, total=False):
    intent: str | None
    shape: str | None
    content_mode: bool | None
    complexity: str | None
    output_as: str | None
    shapes: Iterable[str] | None


class RouteArguments(TriageArguments, ClassifyArguments, total=False):
    pass


class ChooseArguments(CallArguments, total=False):
    labels: Iterable[str] | None


ARGUMENT_NAMES = {
    "triage": TriageArguments.__optional_keys__,
    "classify": ClassifyArguments.__optional_keys__,
    "route": RouteArguments.__optional_keys__,
    "choose": ChooseArguments.__optional_keys__,
}
