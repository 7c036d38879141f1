"""The `Router`: the library's front door."""

from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator, Callable, Iterable, Mapping
from contextlib import aclosing
from dataclasses import replace
from functools import partial
from operator import attrgetter
from time import monotonic
from typing import TYPE_CHECKING, Any, Literal, ParamSpec, Self, TypeVar, Unpack, overload

from router.arguments import ARGUMENT_NAMES, ChooseArguments, ClassifyArguments, RouteArguments, TriageArguments
from router.calls import ASKS, Call, Planner
from router.cascade.flow import Ask, T
from router.cascade.gate import Gate
from router.cascade.labels import one_of
from router.cascade.overrides import compile_rules
from router.cascade.rules import Rule
from router.driver import Run
from router.errors import ConfigError, InputError
from router.llm.cache_url import check_cache_url
from router.llm.options import LLM
from router.output import pins
from router.output.case import OutputOptions
from router.output.decision import Output
from router.route import Route
from router.taxonomy.decision import Choice
from router.taxonomy.fitted import Taxonomy
from router.text.content import Content, encodable
from router.turn.case import RULE_LABELS, TurnOptions
from router.turn.decision import Turn
from router.turn.labels import Handling
from router.watch.audit import Auditor
from router.watch.observers import Callback, Observers
from router.watch.spans import call_span
from router.watch.stats import Stats, Tally

if TYPE_CHECKING:
    from router.llm.gateway import Gateway
    from router.watch.shadow import Disagreement, Shadow

P = ParamSpec("P")
R = TypeVar("R")
Rows = Iterable[Content | Mapping[str, Any]] | AsyncIterable[Content | Mapping[str, Any]]

# A batch holds this many rows for each LLM slot, since most rows need none.
_ROWS_A_SLOT = 16


class Router:
    """Decides what a message wants. One router serves any number of threads, loops and forked workers."""

    def __init__(
        self,
        llm: LLM | str | None = None,
        *,
        gate: Gate | None = None,
        ask: Ask = "unsure",
        when_unsure: Literal["answer", "work"] = "answer",
        prefixes: Iterable[str] = (),
        rules: Iterable[Rule] = (),
        instructions: str | None = None,
        cache: str | None = "memory",
        on_decision: Callback | Iterable[Callback] | None = None,
        audit_rate: float = 0.0,
    ) -> None:
        self.llm = llm if llm is None or isinstance(llm, LLM) else LLM(llm)
        self.gate = Gate() if gate is None else _typed("gate", gate, Gate)
        prefixes = [p.strip() for p in _several("prefixes", prefixes, str) if p.strip()]
        rules = _several("rules", rules, Rule)
        callbacks = _several("on_decision", on_decision, Callable)  # type: ignore[arg-type]
        notes = "" if instructions is None else encodable(_typed("instructions", instructions, str)).strip()
        try:
            ask = one_of("ask", ask, ASKS)
            handling = one_of("when_unsure", when_unsure, (Handling.ANSWER, Handling.WORK))
        except InputError as error:
            raise ConfigError(str(error)) from None
        if type(audit_rate) not in (int, float) or not 0 <= audit_rate <= 1:
            raise ConfigError(f"audit_rate must be a number from 0 to 1, not {audit_rate!r}")
        if audit_rate and self.llm is None:
            raise ConfigError("audit_rate needs an LLM to audit with")
        check_cache_url(cache)
        overrides = compile_rules(rules, RULE_LABELS, pins.PARSERS)

        self._options = {
            "llm": self.llm,
            "gate": gate,
            "ask": ask,
            "when_unsure": when_unsure,
            "prefixes": prefixes,
            "rules": rules,
            "instructions": notes,
            "cache": cache,
            "on_decision": callbacks,
            "audit_rate": audit_rate,
        }
        self._observers = Observers(Tally(), callbacks)
        self._gateway: Gateway | None = None
        if self.llm is not None:
            from router.llm import gateway

            self._gateway = gateway.Gateway(self.llm, cache)
            if audit_rate:
                slots = max(1, self.llm.max_concurrency // 4)
                tally = self._observers.tally
                self._observers.auditor = Auditor(audit_rate, self._gateway, self.llm.deadline, slots, tally)
        self._planner = Planner(
            TurnOptions(self.gate.turn, handling, overrides[0], notes),
            OutputOptions(self.gate, overrides[1], notes),
            prefixes,
            ask,
            self.llm.deadline if self.llm else None,
            self._observers,
        )

    @classmethod
    def from_env(cls, **options: Any) -> Self:
        """A router set up by the `ROUTER_*` variables and `.env`. `options` outrank both."""
        from router.settings import Settings

        return cls(**{**Settings.read().router_options(), **options})

    async def triage(self, text: Content, **arguments: Unpack[TriageArguments]) -> Turn:
        """What a chat host should do with this message."""
        return await self._run(self._planner.triage(text, arguments))

    def triage_sync(self, text: Content, **arguments: Unpack[TriageArguments]) -> Turn:
        return self._run_sync(self._planner.triage(text, arguments))

    async def classify(self, text: Content, **arguments: Unpack[ClassifyArguments]) -> Output:
        """What a generation engine should produce for this prompt."""
        return await self._run(self._planner.classify(text, arguments))

    def classify_sync(self, text: Content, **arguments: Unpack[ClassifyArguments]) -> Output:
        return self._run_sync(self._planner.classify(text, arguments))

    async def route(self, text: Content, **arguments: Unpack[RouteArguments]) -> Route:
        """The turn and, unless that is surely a greeting or status check, the output, within one deadline."""
        return await self._run(self._planner.route(text, arguments))

    def route_sync(self, text: Content, **arguments: Unpack[RouteArguments]) -> Route:
        return self._run_sync(self._planner.route(text, arguments))

    async def choose(self, taxonomy: Taxonomy, text: Content, **arguments: Unpack[ChooseArguments]) -> Choice:
        """Which of the caller's own labels fits this message, if any does."""
        started = monotonic()
        call: Call[Choice] = await self._lay_out("choose", text, {**arguments, "taxonomy": taxonomy})
        call.deadline -= monotonic() - started
        return await self._run(call)

    def choose_sync(self, taxonomy: Taxonomy, text: Content, **arguments: Unpack[ChooseArguments]) -> Choice:
        started = monotonic()
        call = self._planner.choose(text, {**arguments, "taxonomy": taxonomy})
        call.deadline -= monotonic() - started
        return self._run_sync(call)

    async def _lay_out(self, name: str, text: object, arguments: Mapping[str, Any]) -> Call[Any]:
        """An encoder takes milliseconds, so it runs in a thread. The flow and its watchers stay on the loop."""
        plan: Callable[..., Call[Any]] = getattr(self._planner, name)
        if isinstance(taxonomy := arguments.get("taxonomy"), Taxonomy) and taxonomy.encoder:
            import asyncio

            return await asyncio.to_thread(plan, text, arguments)
        return plan(text, arguments)

    async def _run(self, call: Call[T]) -> T:
        with call_span(call.name):
            return await Run(call, self._gateway).finish()

    def _run_sync(self, call: Call[T]) -> T:
        with call_span(call.name):
            return Run(call, self._gateway).finish_sync()

    def _provisional(self, text: Content, **arguments: Unpack[RouteArguments]) -> Route | None:
        """The local guess if `route` would ask the LLM, else None. No watcher sees it."""
        quiet = replace(self._planner, observe=lambda *_: None)
        if Run(quiet.route(text, arguments), None).question is None:
            return None
        return Run(quiet.route(text, {**arguments, "escalate": "never"}), None).result

    @overload
    def batch(
        self,
        texts: Rows,
        *,
        start: int = ...,
        on_progress: Callable[[int], object] | None = ...,
        return_errors: Literal[False] = ...,
        **arguments: Unpack[RouteArguments],
    ) -> AsyncIterator[Route]: ...

    @overload
    def batch(
        self,
        texts: Rows,
        *,
        start: int = ...,
        on_progress: Callable[[int], object] | None = ...,
        return_errors: bool,
        **arguments: Unpack[RouteArguments],
    ) -> AsyncIterator[Route | InputError]: ...

    async def batch(
        self,
        texts: Rows,
        *,
        start: int = 0,
        on_progress: Callable[[int], object] | None = None,
        return_errors: bool = False,
        **arguments: Unpack[RouteArguments],
    ) -> AsyncIterator[Route | InputError]:
        """Route many texts, in order and with bounded memory. It waits for the LLM and never sheds load.

        A row is a text, or a dict of "text" and that row's own arguments. `start` skips rows that are
        done, and `on_progress` gets the number done. A bad row raises once the rows before it are out;
        with `return_errors` its error takes its place and the batch goes on.
        """
        from router.batching import route_calls

        done = start
        async with aclosing(self._each(route_calls(texts, start, arguments))) as results:
            async for result in results:
                done += 1
                if isinstance(result, InputError):
                    result = InputError(f"row {done}: {result}")
                    if not return_errors:
                        raise InputError(f"{result}. Pass start={done} to go on after it, or return_errors=True")
                yield result
                if on_progress:
                    on_progress(done)

    def _each(
        self, calls: Iterable[tuple[str, Mapping[str, Any]]] | AsyncIterable[tuple[str, Mapping[str, Any]]]
    ) -> AsyncGenerator[Any, None]:
        """The result or `InputError` of each call: a method's name, and its arguments with "text"."""
        from router.batching import in_order

        async def lay_out(name: str, given: Mapping[str, Any]) -> Call[Any] | InputError:
            arguments = dict(given)
            try:
                return await self._lay_out(name, arguments.pop("text", None), arguments)
            except InputError as error:
                return error

        async def laid_out() -> AsyncIterator[Call[Any] | InputError]:
            if isinstance(calls, AsyncIterable):
                async for call in calls:
                    yield await lay_out(*call)
            else:
                for call in calls:
                    yield await lay_out(*call)

        def begin(call: Call[Any] | InputError) -> Run[Any]:
            if isinstance(call, InputError):
                raise call
            return Run(call, self._gateway, patient=True)

        return in_order(laid_out(), begin, _ROWS_A_SLOT * (self.llm.max_concurrency if self.llm else 1))

    def stats(self) -> Stats:
        """Counts of this router's decisions, escalations, failures, tokens and audits."""
        return self._observers.tally.snapshot()

    def shadow(
        self,
        detector: Callable[P, R],
        *,
        call: Literal["triage", "classify", "route"] = "triage",
        answer: Callable[[Any], object] | None = None,
        on_disagreement: "Callable[[Disagreement], object] | None" = None,
    ) -> "Shadow[P, R]":
        """Wrap a host's old `detector(text, ...)`, and compare it with this router in the background.

        `answer` turns a decision into the detector's terms; by default it is the kind, or the shape.
        """
        from router.watch.shadow import Shadow

        fields = {"triage": "kind", "classify": "shape", "route": "turn.kind"}
        field = fields[one_of("call", call, fields)]

        def decide(text: object, given: Mapping[str, Any]) -> object:
            arguments = {name: value for name, value in given.items() if name in ARGUMENT_NAMES[call]}
            return self._run_sync(getattr(self._planner, call)(text, arguments))

        return Shadow(detector, decide, answer or attrgetter(field), on_disagreement)

    def close(self) -> None:
        """Free the LLM's connections. Calls in flight finish, and a later call opens them again."""
        if self._gateway:
            self._gateway.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Callable[[], Self], tuple[()]]:
        """A copy is built anew from the options, with connections and counts of its own."""
        return partial(type(self), **self._options), ()


def _typed(option: str, value: T, kind: type) -> T:
    if not isinstance(value, kind):
        raise ConfigError(f"{option} must be a {kind.__name__}, not {type(value).__name__}")
    return value


def _several(option: str, given: Any, kind: type) -> list[Any]:
    """A list from None, one value or many."""
    if given is None:
        return []
    values = [given] if isinstance(given, kind) or not isinstance(given, Iterable) else list(given)
    return [_typed(f"each of {option}", value, kind) for value in values]
