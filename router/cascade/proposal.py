"""Ask the person which reading they meant, and turn their answer into a decision.

A proposal's event holds the whole decision, so whichever worker gets it back can confirm it.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import takewhile
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

from pydantic import ValidationError

from router.cascade.decision import Decision, Source
from router.cascade.label_set import LabelSet, one_of
from router.errors import InputError

EVENT_TYPE = "classification_proposal"
VERSION = 1

Labels = dict[str, Any]
_SPENT = {"usage", "cached", "elapsed_ms"}
_DECISIONS: dict[str, type["Proposable"]] = {}


class Option(NamedTuple):
    """One reading on offer. The event shows the fields of both parts side by side."""

    labels: Labels
    wording: dict[str, str]
    plausible: bool = True
    """A proposal ends before the first option that is not. An earlier release may have shown it all the same."""


class Proposable(Decision):
    """A decision that can be put to the person. `class Turn(Proposable, label_set=TURN)` plugs one in."""

    _label_set: ClassVar[LabelSet]

    def __init_subclass__(cls, label_set: LabelSet | None = None, **rest: Any) -> None:
        super().__init_subclass__(**rest)
        if label_set:
            cls._label_set = label_set
            _DECISIONS[label_set.name] = cls

    def proposal(self) -> "Proposal[Self]":
        """The question to put to the person: this reading, or one of its alternatives?"""
        return Proposal(self, tuple(takewhile(lambda option: option.plausible, self._options())))

    def _options(self) -> Sequence[Option]:
        """The readings to offer, this decision's own first."""
        raise NotImplementedError

    def _chosen(self, labels: Labels) -> dict[str, Any]:
        """The fields that change when the person picks these labels, `scores` and `alternatives` among them."""
        raise NotImplementedError

    def _shapes(self) -> Iterable[str]:
        """The shapes that the engine makes, if this kind of decision has one."""
        return ()

    def _picked(self, shape: object, content_mode: object) -> Labels:
        """The labels for a shape that the person names, or an `InputError` if they cannot have it."""
        raise InputError(f"only an output has a shape; answer this {self._label_set.name}'s proposal with a choice")

    def _heading(self) -> Labels:
        """Fields that the event shows once, as they hold for every reading."""
        return {}

    def _contradiction(self) -> str | None:
        """Why the router could not have made this decision, if it could not."""
        return None


def other_shapes(proposal: "Proposal[Any]") -> list[str]:
    """The shapes that `confirm` would take, beyond those on offer."""
    offered, others = [reading.get("shape") for reading in proposal.readings], []
    for shape in proposal.decision._shapes():
        with suppress(InputError):
            others.append(proposal.decision._picked(shape, None)["shape"])
    return [shape for shape in others if shape not in offered]


def label_set_of(decision: Proposable) -> LabelSet:
    return decision._label_set


def read_decision(label_set: str, fields: Mapping[str, Any]) -> Proposable:
    """A decision from its JSON fields, or an `InputError` if the router could not have made it."""
    model = _DECISIONS[one_of("proposal subject", label_set, _DECISIONS)]
    try:
        decision = model.model_validate_json(json.dumps(dict(fields)), strict=True)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, ("decision", *first["loc"])))
        raise InputError(f"{where[:80]!a} is not valid: {first['msg']}") from None
    except (TypeError, ValueError, RecursionError):
        raise InputError("the decision is not made of JSON values") from None
    if reason := decision._contradiction():
        raise InputError(f"the decision is not valid: {reason}")
    return decision


D = TypeVar("D", bound=Proposable, covariant=True)


@dataclass(frozen=True)
class Proposal(Generic[D]):
    """A decision and its alternatives, worded for the person. Get one from `decision.proposal()`.

    Attributes:
        decision: The decision that is put to the person.
    """

    decision: D
    _options: Sequence[Option] = field(repr=False, compare=False)
    _id: str = field(default="", repr=False, compare=False)
    """The id that its event came with. A release that adds a field would work out another."""

    @property
    def id(self) -> str:
        """The same for equal decisions, in any process, before and after a trip through a browser."""
        return self._id or _digest(self.decision.model_dump(mode="json", exclude={*_SPENT, "tag"}))

    @property
    def readings(self) -> tuple[Labels, ...]:
        """The labels of each choice, the proposed reading first."""
        return tuple(dict(option.labels) for option in self._options)

    def event(self) -> dict[str, Any]:
        """The proposal as plain JSON values."""
        data = self._content(self.id, self.decision.model_dump(mode="json", exclude=_SPENT))
        return {"type": EVENT_TYPE, "data": {**data, "checksum": _digest(data)}}

    def sse(self) -> str:
        """One Server-Sent Event, named by the event's type, with the event's data on one ASCII line."""
        return f"event: {EVENT_TYPE}\ndata: {json.dumps(self.event()['data'], separators=(',', ':'))}\n\n"

    def confirm(self, choice: int = 0, *, shape: str | None = None, content_mode: bool | None = None) -> D:
        """Return the decision that the person made. With no argument, that is the proposed reading.

        Args:
            choice: 0 for the proposed reading, and 1 onwards for the alternatives.
            shape: In place of a choice, any shape that the engine makes, whether or not it was offered.
            content_mode: The mode for that shape. By default it is the shape's usual one.
        """
        if shape is None and content_mode is None:
            labels = self._reading(choice)
        elif shape is None or choice != 0:
            raise InputError("give either a choice, or a shape with or without a content_mode")
        else:
            labels = self.decision._picked(shape, content_mode)
        changed = labels != self.readings[0]
        settled = {
            "source": Source.USER,
            "confidence": 1.0,
            "confident": True,
            "ambiguous": False,
            "needs_confirmation": False,
            "reasoning": "The person chose another reading." if changed else "The person confirmed this reading.",
            "degraded": None,
            "usage": None,
            "cached": False,
            "elapsed_ms": 0.0,
        }
        return self.decision.model_copy(update=settled | self.decision._chosen(labels))

    def _reading(self, choice: int) -> Labels:
        if isinstance(choice, bool) or not isinstance(choice, int):
            raise InputError(f"choice must be a whole number, not {type(choice).__name__}")
        if not 0 <= choice < len(self._options):
            raise InputError(f"choice is out of range: this proposal has the choices 0 to {len(self._options) - 1}")
        return self.readings[choice]

    @staticmethod
    def from_event(event: Mapping[str, Any] | str | bytes) -> "Proposal[Any]":
        """Read a proposal back from its event. Unknown fields are ignored.

        The checksum catches damage and edits. It is no signature, so the labels are validated as well.

        Args:
            event: What `event()` returned, or just its data, as a dict or as JSON text.
        """
        data = _data(event)
        fields = {name: value for name, value in _field(data, "decision", Mapping).items() if name not in _SPENT}
        decision = read_decision(_field(data, "subject", str), fields)
        _require_same(data, decision._heading())
        proposal = Proposal(decision, _options_shown(data, decision._options()), _field(data, "id", str))
        # Only the fields that were sent count, so an event outlives a release that adds one.
        sent = decision.model_dump(mode="json", exclude=_SPENT, exclude_unset=True)
        if _field(data, "checksum", str) != _digest(proposal._content(proposal.id, sent)):
            raise InputError("the proposal was changed after it was made: its checksum does not match")
        return proposal

    def _content(self, identity: str, decision: dict[str, Any]) -> dict[str, Any]:
        proposed, *others = ({**option.labels, **option.wording} for option in self._options)
        shown = {**self.decision._heading(), **proposed, "alternatives": others}
        state = {"id": identity, "version": VERSION, "subject": self.decision._label_set.name, "decision": decision}
        # The round trip turns enums into the plain strings that any serialiser takes.
        return {**json.loads(json.dumps(shown)), **state}


def _digest(content: object) -> str:
    # JavaScript writes 1.0 as 1 and -0.0 as 0, so every number is hashed as a float with no signed zero.
    plain = json.loads(json.dumps(content), parse_int=float, parse_float=lambda number: float(number) + 0.0)
    return sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()[:32]


def _data(event: object) -> Mapping[str, Any]:
    if isinstance(event, str | bytes):
        try:
            event = json.loads(event)
        except (ValueError, RecursionError):
            raise InputError("the proposal is not valid JSON") from None
    if not isinstance(event, Mapping):
        raise InputError(f"a proposal must be an event or its JSON text, not {type(event).__name__}")
    # An SSE client is handed the data alone.
    if "checksum" not in event or "data" in event:
        one_of("event type", _field(event, "type", str), [EVENT_TYPE])
        event = _field(event, "data", Mapping)
    version = _field(event, "version", int)
    if version > VERSION:
        raise InputError(f"the proposal is from a newer release: this one reads version {VERSION}")
    if version != VERSION:
        raise InputError(f"the proposal's version must be {VERSION}")
    return event


def _options_shown(data: Mapping[str, Any], expected: Sequence[Option]) -> list[Option]:
    """The options as the person saw them. Another release may have shown more, or worded them differently."""
    shown = [data, *_field(data, "alternatives", list)]
    if len(shown) > len(expected) or not all(isinstance(part, Mapping) for part in shown):
        raise InputError("the proposal's alternatives are not those of its decision")
    options = []
    for part, option in zip(shown, expected, strict=False):
        _require_same(part, option.labels)
        options.append(Option(option.labels, {name: _field(part, name, str) for name in option.wording}))
    return options


def _require_same(part: Mapping[str, Any], labels: Labels) -> None:
    for name, label in labels.items():
        given = _field(part, name, object if label is None else str if isinstance(label, str) else type(label))
        if given != label:
            raise InputError(f"the proposal's {name} was changed: it does not match its decision")


def _field(part: Mapping[str, Any], name: str, kind: type) -> Any:
    if name not in part:
        raise InputError(f"the proposal has no {name}")
    value = part[name]
    if not isinstance(value, kind) or (kind is int and isinstance(value, bool)):
        raise InputError(f"the proposal's {name} has the wrong type: {type(value).__name__}")
    return value
