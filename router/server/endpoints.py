"""What each POST does with its body."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple, TypeVar

from pydantic import ValidationError
from pydantic_core import to_json

from router.api import Router, engine_of
from router.cascade.proposal import Proposal
from router.driver import Call
from router.errors import InputError
from router.output.decision import Output
from router.route import Route
from router.server import bodies
from router.server.exchange import Handler
from router.server.replies import Reply, sse
from router.taxonomy.decision import Choice
from router.taxonomy.taxonomy import Taxonomy
from router.turn.decision import Turn

T = TypeVar("T")

# Cleaning takes time in proportion to the text. Above this size it leaves the event loop to the other clients.
_SMALL_BODY_BYTES = 8192
# More threads would only take more turns with the interpreter's lock away from the loop.
_THREADS = 2
_TOLD_BY: dict[str, type[Turn | Output | Choice]] = {"kind": Turn, "shape": Output, "label": Choice}


class Endpoint(NamedTuple):
    name: str
    summary: str
    handler: Handler
    takes: type
    gives: tuple[type, ...]
    """The reply is one of these; none if it is a stream of events."""

    @property
    def path(self) -> str:
        return f"/v1/{self.name}"


class Api:
    """One router's endpoints."""

    def __init__(self, router: Router, taxonomy: Taxonomy | None) -> None:
        self._router, self._taxonomy = router, taxonomy
        self._threads = ThreadPoolExecutor(_THREADS, "router-server")

    def endpoints(self) -> list[Endpoint]:
        prepare = engine_of(self._router).prepare
        calls: list[tuple[str, str, Callable[..., Call[Any]], type, type]] = [
            ("route", "Decide the turn and the output", partial(prepare, "route"), bodies.RouteRequest, Route),
            ("triage", "Decide what a chat host should do", partial(prepare, "triage"), bodies.TriageRequest, Turn),
            (
                "classify",
                "Decide what an engine should produce",
                partial(prepare, "classify"),
                bodies.ClassifyRequest,
                Output,
            ),
        ]
        if self._taxonomy is not None:
            calls.append(
                ("choose", "Choose one of the taxonomy's labels", self._plan_choice, bodies.ChooseRequest, Choice)
            )
        decisions = (Turn, Output) if self._taxonomy is None else (Turn, Output, Choice)
        return [
            *(
                Endpoint(name, summary, partial(self._decide, plan, takes), takes, (gives,))
                for name, summary, plan, takes, gives in calls
            ),
            Endpoint("events", "Route, as Server-Sent Events", self._events, bodies.RouteRequest, ()),
            Endpoint("propose", "Word a decision for the person", self._propose, bodies.ProposeRequest, (Proposal,)),
            Endpoint("confirm", "Take the person's answer", self._confirm, bodies.ConfirmRequest, decisions),
        ]

    def _plan_choice(self, text: object, arguments: dict[str, Any]) -> Call[Choice]:
        if "taxonomy" in arguments:
            raise InputError("choose has no argument 'taxonomy': this server has one, which its owner set")
        return engine_of(self._router).prepare("choose", text, {**arguments, "taxonomy": self._taxonomy})

    async def _decide(self, plan: Callable[..., Call[Any]], takes: type, body: bytes, reply: Reply) -> None:
        def prepare() -> Call[Any]:
            arguments = bodies.parse(takes, body)
            return plan(arguments.pop("text"), arguments)

        # An encoder takes milliseconds, however short the text.
        slow = takes is bodies.ChooseRequest and self._taxonomy is not None and bool(self._taxonomy.encoder)
        call = await self._by_size(body, prepare, slow=slow)
        await reply.json(to_json(await call.run()))

    async def _events(self, body: bytes, reply: Reply) -> None:
        router = self._router

        def prepare() -> tuple[Call[Route], Route | None]:
            arguments = bodies.parse(bodies.RouteRequest, body)
            text = arguments.pop("text")
            call = engine_of(router).prepare("route", text, arguments)
            return call, engine_of(router).provisional(text, arguments)

        call, guess = await self._by_size(body, prepare)
        if guess is not None:
            await reply.event(sse("provisional", guess))
        route = await call.run()
        proposals = [part.proposal().sse() for part in (route.turn, route.output) if part and part.needs_confirmation]
        await reply.event("".join([sse("decision", route), *proposals]), last=True)

    async def _propose(self, body: bytes, reply: Reply) -> None:
        def propose() -> bytes:
            return to_json(_proposal(bodies.parse(bodies.ProposeRequest, body)["decision"]))

        await reply.json(await self._by_size(body, propose))

    async def _confirm(self, body: bytes, reply: Reply) -> None:
        def read() -> tuple[Proposal[Any], int]:
            answer = bodies.parse(bodies.ConfirmRequest, body)
            return Proposal.from_event(answer["proposal"]), answer["choice"]

        proposal, choice = await self._by_size(body, read)
        await reply.json(to_json(self._router.confirm(proposal, choice)))

    async def _by_size(self, body: bytes, work: Callable[[], T], *, slow: bool = False) -> T:
        """Only reading and cleaning go to a thread, so that the router's callbacks always run on the loop."""
        if len(body) <= _SMALL_BODY_BYTES and not slow:
            return work()
        return await asyncio.get_running_loop().run_in_executor(self._threads, work)


def _proposal(fields: dict[str, Any]) -> dict[str, Any]:
    model = next((model for field, model in _TOLD_BY.items() if field in fields), None)
    if model is None:
        raise InputError("decision must be a turn, an output or a choice; of a route, send one half")
    try:
        decision = model.model_validate_json(to_json(fields), strict=True)
    except ValidationError as error:
        raise InputError(f"decision.{bodies.first_problem(error)}") from None
    if reason := decision._contradiction():
        raise InputError(f"the decision is not valid: {reason}")
    return decision.proposal().event()
