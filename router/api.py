"""The `Router`: the library's front door."""

from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator, Callable, Iterable, Mapping
from contextlib import aclosing
from dataclasses import replace
from functools import partial
from operator import attrgetter
from os import PathLike
from time import monotonic
from typing import TYPE_CHECKING, Any, Literal, ParamSpec, Self, TypeVar, Unpack, overload

from router.arguments import ARGUMENT_NAMES, ChooseArguments, ClassifyArguments, RouteArguments, TriageArguments
from router.calls import Call
from router.cascade.flow import Ask, T
from router.cascade.gate import Gate
from router.cascade.labels import one_of
from router.cascade.proposal import Proposal
from router.cascade.rules import Rule
from router.driver import Run
from router.errors import InputError
from router.llm.options import LLM
from router.options import Options
from router.output.decision import Output
from router.route import Route
from router.taxonomy.decision import Choice
from router.text.content import Content
from router.turn.decision import Turn
from router.watch.observers import Callback, Observers
from router.watch.spans import call_span
from router.watch.stats import Stats
from router.watch.traffic import TrafficLog

if TYPE_CHECKING:
    from router.llm.gateway import Gateway
    from router.taxonomy.fitted import Taxonomy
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
        traffic_log: str | PathLike[str] | None = None,
        learned: str | PathLike[str] | None = None,
    ) -> None:
        options = Options(
            llm,
            gate,
            ask,
            when_unsure,
            prefixes,
            rules,
            instructions,
            cache,
            on_decision,
            audit_rate,
            traffic_log,
            learned,
        )
        self.llm: LLM | None = options.llm
        self.gate: Gate = options.gate
        self._options = vars(options)
        self._observers = Observers(options.on_decision)
        self._planner = options.planner(self._observers)
        if traffic_log is not None:
            self._observers.traffic = TrafficLog(traffic_log, options.prefixes)
        self._gateway: Gateway | None = None
        if self.llm is not None:
            from router.llm import gateway

            self._gateway = gateway.Gateway(self.llm, cache)
            if audit_rate:
                self._observers.audit(audit_rate, self._gateway, self.llm)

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

    async def choose(self, taxonomy: "Taxonomy", text: Content, **arguments: Unpack[ChooseArguments]) -> Choice:
        """Which of the caller's own labels fits this message, if any does."""
        started = monotonic()
        call: Call[Choice] = await self._lay_out("choose", text, {**arguments, "taxonomy": taxonomy})
        call.deadline -= monotonic() - started
        return await self._run(call)

    def choose_sync(self, taxonomy: "Taxonomy", text: Content, **arguments: Unpack[ChooseArguments]) -> Choice:
        started = monotonic()
        call = self._planner.choose(text, {**arguments, "taxonomy": taxonomy})
        call.deadline -= monotonic() - started
        return self._run_sync(call)

    async def _lay_out(self, name: str, text: object, arguments: Mapping[str, Any]) -> Call[Any]:
        """An encoder takes milliseconds, so it runs in a thread. The flow and its watchers stay on the loop."""
        plan: Callable[..., Call[Any]] = getattr(self._planner, name)
        if getattr(arguments.get("taxonomy"), "encoder", None):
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

        async def begin(call: tuple[str, Mapping[str, Any]]) -> Run[Any]:
            arguments = dict(call[1])
            planned = await self._lay_out(call[0], arguments.pop("text", None), arguments)
            return Run(planned, self._gateway, patient=True)

        return in_order(calls, begin, _ROWS_A_SLOT * (self.llm.max_concurrency if self.llm else 1))

    def confirm(self, proposal: Proposal[Any] | Mapping[str, Any] | str, choice: int = 0) -> Any:
        """`Proposal.confirm` on a proposal or its event, seen by the callbacks, the counts and the traffic log."""
        asked = proposal if isinstance(proposal, Proposal) else Proposal.from_event(proposal)
        decision = asked.confirm(choice)
        self._observers.confirmed(asked, decision)
        return decision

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
