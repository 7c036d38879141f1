"""The `Router`: the public face of the engine."""

from collections.abc import AsyncIterable, AsyncIterator, Callable, Iterable, Mapping
from contextlib import aclosing
from functools import partial
from inspect import Parameter, Signature, signature
from operator import attrgetter
from typing import (
    TYPE_CHECKING,
    Any,
    Concatenate,
    Literal,
    ParamSpec,
    Self,
    TypeVar,
    Unpack,
    cast,
    get_type_hints,
    overload,
)

from pydantic import ValidationError

from router.arguments import ARGUMENT_NAMES, ChooseArguments, ClassifyArguments, RouteArguments, TriageArguments
from router.cascade.gate import Gate
from router.cascade.label_set import one_of
from router.cascade.proposal import Proposal
from router.driver import Call
from router.engine import Engine
from router.errors import ConfigError, InputError
from router.llm.config import LLM
from router.options import Options
from router.output.catalog import Catalog
from router.output.decision import Output
from router.route import Route
from router.taxonomy.decision import Choice
from router.text.content import Content
from router.turn.decision import Turn
from router.validation import explain
from router.watch.stats import Stats

if TYPE_CHECKING:
    from router.taxonomy.taxonomy import Taxonomy
    from router.watch.shadow import Disagreement, Shadow

P = ParamSpec("P")
R = TypeVar("R")
Rows = Iterable[Content | Mapping[str, Any]] | AsyncIterable[Content | Mapping[str, Any]]


def _takes(model: Callable[P, Options]) -> Callable[[Callable[..., None]], Callable[Concatenate[Any, P], None]]:
    """Give an `__init__` the parameters and the docstring of a dataclass, for `help` and for type checkers."""
    parameters = [Parameter("self", Parameter.POSITIONAL_OR_KEYWORD)]
    for name, hint in get_type_hints(model).items():
        field = cast("type[Options]", model).__dataclass_fields__[name]
        kind = Parameter.KEYWORD_ONLY if field.kw_only else Parameter.POSITIONAL_OR_KEYWORD
        parameters.append(Parameter(name, kind, default=field.default, annotation=hint))

    def decorate(init: Any) -> Any:
        init.__signature__, init.__doc__ = Signature(parameters), model.__doc__
        return init

    return decorate


class Router:
    """Decides what a message wants. One router serves any number of threads, loops and forked workers.

    `Router()` needs no key and no network. `Router("PROVIDER/MODEL")` asks that model when it is unsure. The other
    options are keywords, which `__init__` documents.

    Attributes:
        llm: The `LLM` that it asks, or None.
        gate: Its thresholds.
        catalog: The `Catalog` of its outputs.
    """

    @_takes(Options)
    def __init__(self, *args: Any, **options: Any) -> None:
        # An unknown keyword is a `TypeError`, as in any call.
        signature(Router.__init__).bind(self, *args, **options)
        try:
            self._engine = Engine(Options(*args, **options))
        except ValidationError as error:
            raise ConfigError(explain(error)) from None
        self.llm: LLM | None = self._engine.llm
        self.gate: Gate = self._engine.gate
        self.catalog: Catalog = self._engine.catalog

    @classmethod
    def from_env(cls, **options: Any) -> Self:
        """Build a router from the `ROUTER_*` variables and `.env`.

        Args:
            **options: Any options of `Router`. They outrank both.
        """
        from router.settings import Settings

        return cls(**{**Settings.read_and_warn().router_options(), **options})

    async def triage(self, text: Content, **arguments: Unpack[TriageArguments]) -> Turn:
        """Decide what a chat host should do with a message. Any of the keyword arguments may be left out or None.

        Args:
            text: The message: a string, or content parts in OpenAI or Anthropic form.
            history: The messages before it.
            page: A snapshot of the page that the person sees. It is never sent anywhere.
            escalate: When to ask the LLM: "auto" (if unsure), "always" or "never".
            ask: This call's own ask policy: "unsure", "always" or "never".
            deadline: The seconds that the LLM may take.
            tag: A string to echo on the decision.

        Raises:
            InputError: The text or an argument cannot be used. A provider's failure is never raised.
        """
        call: Call[Turn] = await self._engine.prepare_async("triage", text, arguments)
        return await call.run()

    def triage_sync(self, text: Content, **arguments: Unpack[TriageArguments]) -> Turn:
        """Decide a turn, blocking while the LLM answers. `text` and `arguments` are those of `triage`."""
        call: Call[Turn] = self._engine.prepare("triage", text, arguments)
        return call.run_sync()

    async def classify(self, text: Content, **arguments: Unpack[ClassifyArguments]) -> Output:
        """Decide what a generation engine should produce for a prompt. The keyword arguments are optional.

        Args:
            text: The prompt: a string, or content parts in OpenAI or Anthropic form.
            intent, shape, content_mode, complexity: Pins, which are never inferred or changed.
            output_as: The value of one of the catalog's `presets`, or a shape.
            shapes: The shapes that your engine can render.
            previous: The output that the text may revise, or its JSON. Without it, `history` is read for one.
            today: The person's date, as a date, a datetime or an ISO string. With it, a stated deadline ("by March
                15") gives `time_horizon_days`. It is never sent to the LLM.
            history, escalate, ask, deadline, tag: As for `triage`.

        Raises:
            InputError: The text or an argument cannot be used, or two pins contradict each other.
        """
        call: Call[Output] = await self._engine.prepare_async("classify", text, arguments)
        return await call.run()

    def classify_sync(self, text: Content, **arguments: Unpack[ClassifyArguments]) -> Output:
        """Decide an output, blocking while the LLM answers. `text` and `arguments` are those of `classify`."""
        call: Call[Output] = self._engine.prepare("classify", text, arguments)
        return call.run_sync()

    async def route(self, text: Content, **arguments: Unpack[RouteArguments]) -> Route:
        """Decide the turn and, unless that is surely a greeting or a status check, the output, within one deadline.

        Neither the LLM nor the person is asked about an output that is not `in_scope`.

        Args:
            text: The message.
            **arguments: Any arguments of `triage` and of `classify`.
        """
        call: Call[Route] = await self._engine.prepare_async("route", text, arguments)
        return await call.run()

    def route_sync(self, text: Content, **arguments: Unpack[RouteArguments]) -> Route:
        """Decide both halves, blocking while the LLM answers. `text` and `arguments` are those of `route`."""
        call: Call[Route] = self._engine.prepare("route", text, arguments)
        return call.run_sync()

    async def choose(self, taxonomy: "Taxonomy", text: Content, **arguments: Unpack[ChooseArguments]) -> Choice:
        """Decide which of your own labels fits a message, if any does. The keyword arguments are optional.

        Args:
            taxonomy: The labels, from `Taxonomy.fit` or `Taxonomy.load`.
            text: The message.
            labels: Choose among these of the taxonomy's labels only.
            history, escalate, ask, deadline, tag: As for `triage`.
        """
        call: Call[Choice] = await self._engine.prepare_async("choose", text, {**arguments, "taxonomy": taxonomy})
        return await call.run()

    def choose_sync(self, taxonomy: "Taxonomy", text: Content, **arguments: Unpack[ChooseArguments]) -> Choice:
        """Choose a label, blocking while the LLM answers. `taxonomy`, `text` and `arguments` are those of `choose`."""
        call: Call[Choice] = self._engine.prepare("choose", text, {**arguments, "taxonomy": taxonomy})
        return call.run_sync()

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

        Args:
            texts: A sync or async iterable. A row is a text, or a dict of "text" and that row's own arguments.
                "messages", which end with the person's, may stand for "text" and "history".
            start: The number of rows to skip, to resume.
            on_progress: Called with the number of rows done, the skipped ones included.
            return_errors: Yield a bad row's `InputError` and go on. By default it is raised, after the rows before it.
            **arguments: Any arguments of `route`, for every row.
        """
        from router.batch import route_calls

        done = start
        async with aclosing(self._engine.each(route_calls(texts, start, arguments))) as results:
            async for result in results:
                done += 1
                if isinstance(result, InputError):
                    result = InputError(f"row {done}: {result}")
                    if not return_errors:
                        raise InputError(f"{result}. Pass start={done} to go on after it, or return_errors=True")
                yield result
                if on_progress:
                    on_progress(done)

    def confirm(
        self,
        proposal: Proposal[Any] | Mapping[str, Any] | str,
        choice: int = 0,
        *,
        shape: str | None = None,
        content_mode: bool | None = None,
    ) -> Any:
        """Return the decision that the person made, and show it to the callbacks, the counts and the traffic log.

        Args:
            proposal: A `Proposal`, or its event as a dict or as JSON text.
            choice: 0 for the proposed reading, and 1 onwards for the alternatives.
            shape: In place of a choice, any shape that the engine makes, whether or not it was offered.
            content_mode: The mode for that shape. By default it is the shape's usual one.
        """
        asked = proposal if isinstance(proposal, Proposal) else Proposal.from_event(proposal)
        return self._engine.confirm(asked, choice, shape=shape, content_mode=content_mode)

    def stats(self) -> Stats:
        """Return the counts of this router's decisions, escalations, failures, tokens and audits."""
        return self._engine.tally.snapshot()

    def shadow(
        self,
        detector: Callable[P, R],
        *,
        call: Literal["triage", "classify", "route"] = "triage",
        answer: Callable[[Any], object] | None = None,
        on_disagreement: "Callable[[Disagreement], object] | None" = None,
    ) -> "Shadow[P, R]":
        """Wrap a host's old detector, and compare it with this router in the background.

        Args:
            detector: A function of `(text, ...)`, sync or async. The wrapper returns its answer.
            call: The router's call to compare it with.
            answer: Turns a decision into the detector's terms. By default it is the kind, or the shape.
            on_disagreement: Called with each `Disagreement`, on a background thread.
        """
        from router.watch.shadow import Shadow

        fields = {"triage": "kind", "classify": "shape", "route": "turn.kind"}
        field = fields[one_of("call", call, fields)]

        def decide(text: object, given: Mapping[str, Any]) -> object:
            arguments = {name: value for name, value in given.items() if name in ARGUMENT_NAMES[call]}
            return self._engine.prepare(call, text, arguments).run_sync()

        return Shadow(detector, decide, answer or attrgetter(field), on_disagreement)

    def close(self) -> None:
        """Free the LLM's connections. Calls in flight finish, and a later call opens them again."""
        self._engine.close()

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
        return partial(type(self), **vars(self._engine.options)), ()


def engine_of(router: Router) -> Engine:
    """The engine behind a router, for the server, the command line and evaluation."""
    return router._engine
