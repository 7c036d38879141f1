"""The POST endpoints."""

from collections.abc import AsyncIterator, Callable
from typing import Any

from fastapi import APIRouter, Response
from starlette.requests import ClientDisconnect
from starlette.routing import BaseRoute

from router.cascade.proposal import EVENT_TYPE, Proposal, read_decision
from router.driver import Call
from router.engine import LABEL_SETS, Engine
from router.errors import InputError
from router.output.decision import Output
from router.route import Route
from router.server import bodies
from router.server.requests import JsonRequest, JsonRoute
from router.server.responses import EVENT_HEADERS, Json, Stream, log_failure, sse
from router.taxonomy.decision import CHOICE, Choice
from router.taxonomy.taxonomy import Taxonomy
from router.turn.decision import Turn

_CALLS = {
    "route": ("Decide the turn and the output", Route),
    "triage": ("Decide what a chat host should do", Turn),
    "classify": ("Decide what an engine should produce", Output),
    "choose": ("Choose one of the taxonomy's labels", Choice),
}
_ERRORS = {
    401: "The token is missing or wrong",
    403: "The Host or the Origin is not allowed",
    413: "The body is over 8 MB",
    422: "The body is not JSON, or its arguments cannot be used",
    500: "The server failed, or has no fixture to replay. An LLM's failure is a `degraded` decision, not this",
}
_EVENTS = f"""Server-Sent Events, each with one line of JSON as its data, in this order:

- `provisional`: the local guess, a `Route`. Sent at once, and only if the LLM is asked.
- `decision`: the `Route`.
- `{EVENT_TYPE}`: the `data` of a `Proposal`, for each half that needs confirmation, the turn first.

If the server fails after the first event, `error`, an `Error`, ends the stream."""


def error_schemas(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """The `responses` of a route that can give these errors."""
    return {status: {"model": bodies.Error, "description": _ERRORS[status]} for status in statuses}


def security(*, needs_token: bool) -> dict[str, Any]:
    """The `openapi_extra` of a route behind the token. An empty requirement says that this server has none."""
    return {"security": [{"bearer": []}] if needs_token else [{}, {"bearer": []}]}


def api_routes(engine: Engine, taxonomy: Taxonomy | None, *, needs_token: bool) -> list[BaseRoute]:
    """The endpoints under /v1. There is no /v1/choose without a taxonomy."""
    errors = error_schemas(*(status for status in _ERRORS if needs_token or status != 401))
    api = APIRouter(prefix="/v1", route_class=JsonRoute, responses=errors)
    secured = security(needs_token=needs_token)

    def post(name: str, summary: str, **options: Any) -> Callable[[Any], Any]:
        return api.post(f"/{name}", operation_id=name, summary=summary, openapi_extra=secured, **options)

    def add_call(name: str, summary: str, decision: type) -> None:
        @post(name, summary, response_model=decision)
        async def decide(body: bodies.request_body(name)) -> Response:  # type: ignore[valid-type]
            arguments: dict[str, Any] = dict(body)
            if name == "choose":
                if "taxonomy" in arguments:
                    raise InputError("choose has no argument 'taxonomy': this server has one, which its owner set")
                arguments["taxonomy"] = taxonomy
            call = await engine.prepare_async(name, arguments.pop("text"), arguments)
            return Json(await call.run())

        # The first client should not wait for this.
        engine.warm_up(name, taxonomy)

    for name, (summary, decision) in _CALLS.items():
        if name != "choose" or taxonomy is not None:
            add_call(name, summary, decision)

    stream = {"description": _EVENTS, "content": {"text/event-stream": {"schema": {"type": "string"}}}}

    @post("events", "Route, as Server-Sent Events", response_class=Response, responses={200: stream})
    async def events(request: JsonRequest, body: bodies.request_body("route")) -> Response:  # type: ignore[valid-type]
        arguments: dict[str, Any] = dict(body)
        text = arguments.pop("text")
        call = await engine.prepare_async("route", text, arguments)
        guess = await engine.provisional(text, arguments)
        if guess is None:
            return Response(_final_events(await call.run()), headers=EVENT_HEADERS)
        return Stream(_guess_then_decision(request, guess, call), headers=EVENT_HEADERS)

    @post("propose", "Word a decision for the person", response_model=bodies.Proposal)
    async def propose(request: JsonRequest, body: bodies.ProposeRequest) -> Response:
        return Json(await request.read_with(_proposal_event, body["decision"]))

    confirmed = Turn | Output if taxonomy is None else Turn | Output | Choice

    @post("confirm", "Take the person's answer", response_model=confirmed)
    async def confirm(request: JsonRequest, body: bodies.ConfirmRequest) -> Response:
        proposal = await request.read_with(Proposal.from_event, body["proposal"])
        if ("choice" in body) == ("shape" in body):
            raise InputError("give either a choice or a shape")
        reading = {"shape": body.get("shape"), "content_mode": body.get("content_mode")}
        return Json(engine.confirm(proposal, body.get("choice", 0), **reading))

    return api.routes


async def _guess_then_decision(request: JsonRequest, guess: Route, call: Call[Route]) -> AsyncIterator[str]:
    yield sse("provisional", guess)
    try:
        yield _final_events(await request.while_connected(call.run()))
    except ClientDisconnect:
        return
    except Exception as error:
        yield sse("error", {"error": log_failure(error)})


def _final_events(route: Route) -> str:
    proposals = [part.proposal().sse() for part in (route.turn, route.output) if part and part.needs_confirmation]
    return "".join([sse("decision", route), *proposals])


def _proposal_event(fields: dict[str, Any]) -> dict[str, Any]:
    for label_set in (*LABEL_SETS.values(), CHOICE):
        if label_set.main[0] in fields:
            return read_decision(label_set.name, fields).proposal().event()
    raise InputError("decision must be a turn, an output or a choice; of a route, send one half")
