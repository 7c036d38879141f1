"""Check one call's arguments and lay out its flow. Nothing here does I/O."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from time import perf_counter
from typing import Any, Generic, get_args

from router.arguments import ARGUMENT_NAMES, CallArguments, ClassifyArguments
from router.cascade.flow import Ask, Case, D, Escalate, Flow, Policy, T, decide
from router.cascade.labels import one_of
from router.errors import InputError
from router.learned import with_lesson
from router.output.case import OutputCase, OutputOptions
from router.output.decision import Output
from router.output.pins import Pins, parse_pins
from router.route import Route
from router.taxonomy.decision import Choice
from router.text.content import Exchange, encodable, last_exchange
from router.text.message import Message, clean
from router.turn.case import TurnCase, TurnOptions
from router.turn.decision import Turn
from router.turn.labels import Handling

Observe = Callable[[Case[Any], Policy, Any], None]

ASKS, ESCALATES = get_args(Ask), get_args(Escalate)
_PIN_NAMES = ClassifyArguments.__optional_keys__ - CallArguments.__optional_keys__
_NO_PINS = Pins()
_LONGEST_WAIT = 1e9


@dataclass(slots=True)
class Call(Generic[T]):
    """A flow, and the seconds that all its questions may take together."""

    name: str
    flow: Flow[T]
    deadline: float


@dataclass(slots=True)
class Given:
    """A call's checked arguments."""

    message: Message
    exchange: Exchange
    policy: Policy
    deadline: float
    started: float


@dataclass(frozen=True)
class Planner:
    """A router's options, as its calls need them."""

    turns: TurnOptions
    outputs: OutputOptions
    learnt_turns: TurnOptions | None
    learnt_outputs: OutputOptions | None
    prefixes: Sequence[str]
    ask: Ask
    deadline: float | None
    """The LLM's deadline; None if there is no LLM."""
    observe: Observe

    def triage(self, text: object, arguments: Mapping[str, Any]) -> Call[Turn]:
        given = self.check("triage", text, arguments)
        return Call("triage", self._turn(given, arguments), given.deadline)

    def classify(self, text: object, arguments: Mapping[str, Any]) -> Call[Output]:
        given = self.check("classify", text, arguments)
        return Call("classify", self._output(given, _pins(arguments)), given.deadline)

    def route(self, text: object, arguments: Mapping[str, Any]) -> Call[Route]:
        given = self.check("route", text, arguments)
        return Call("route", self._route(given, arguments, _pins(arguments)), given.deadline)

    def choose(self, text: object, arguments: Mapping[str, Any]) -> Call[Choice]:
        """`arguments` holds the "taxonomy" too. If that has an encoder, laying out the call runs it."""
        from router.taxonomy.case import ChoiceCase, narrowed
        from router.taxonomy.fitted import Taxonomy

        arguments = dict(arguments)
        taxonomy = arguments.pop("taxonomy", None)
        if not isinstance(taxonomy, Taxonomy):
            raise InputError(f"choose takes a Taxonomy and then the text, not a {type(taxonomy).__name__} first")
        given = self.check("choose", text, arguments)
        labels = narrowed(taxonomy, arguments.get("labels"))
        case = ChoiceCase(taxonomy, labels, given.message, given.exchange, self.turns.instructions)
        return Call("choose", self.decided(case, given), given.deadline)

    def _turn(self, given: Given, arguments: Mapping[str, Any]) -> Flow[Turn]:
        page = arguments.get("page")
        has_page = bool(page.strip() if isinstance(page, str) else page)
        case = partial(TurnCase, message=given.message, exchange=given.exchange, has_page=has_page)
        return self.decided(with_lesson(case, self.turns, self.learnt_turns), given)

    def _output(self, given: Given, pins: Pins) -> Flow[Output]:
        case = partial(OutputCase, message=given.message, exchange=given.exchange, pins=pins)
        return self.decided(with_lesson(case, self.outputs, self.learnt_outputs), given)

    def _route(self, given: Given, arguments: Mapping[str, Any], pins: Pins) -> Flow[Route]:
        turn = yield from self._turn(given, arguments)
        if turn.handling is Handling.REPLY:
            return Route.of(turn, None)
        given.started = perf_counter()
        return Route.of(turn, (yield from self._output(given, pins)))

    def decided(self, case: Case[D], given: Given) -> Flow[D]:
        decision = yield from decide(case, given.policy, given.started, self.deadline is not None)
        self.observe(case, given.policy, decision)
        return decision

    def check(self, name: str, text: object, arguments: Mapping[str, Any]) -> Given:
        started = perf_counter()
        if not arguments:
            return Given(
                clean(text, self.prefixes),
                Exchange(),
                Policy("auto", self.ask, None),
                self.deadline or 0,
                started,
            )
        if unknown := arguments.keys() - ARGUMENT_NAMES[name]:
            valid = ", ".join(sorted(ARGUMENT_NAMES[name]))
            raise InputError(f"{name} has no argument {ascii(min(map(str, unknown)))[:80]}; it takes: {valid}")
        escalate, ask, deadline, tag = map(arguments.get, ("escalate", "ask", "deadline", "tag"))
        policy = Policy(
            "auto" if escalate is None else one_of("escalate", escalate, ESCALATES),
            self.ask if ask is None else one_of("ask", ask, ASKS),
            encodable(tag) if isinstance(tag, str) else None,
        )
        if tag is not None and policy.tag is None:
            raise InputError(f"tag must be a string, not {type(tag).__name__}")
        if policy.escalate == "always" and self.deadline is None:
            raise InputError('escalate="always" needs an LLM, and this router has none')
        if deadline is not None and (type(deadline) not in (int, float) or not 0 < deadline < _LONGEST_WAIT):
            raise InputError(f"deadline must be a positive number of seconds, not {ascii(deadline)[:80]}")
        exchange = last_exchange(arguments.get("history"))
        return Given(clean(text, self.prefixes), exchange, policy, deadline or self.deadline or 0, started)


def _pins(arguments: Mapping[str, Any]) -> Pins:
    given = _PIN_NAMES.intersection(arguments)
    return parse_pins(**{name: arguments[name] for name in sorted(given)}) if given else _NO_PINS
