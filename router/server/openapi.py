"""The OpenAPI document, built from the types that the endpoints check and return."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Any, Literal

from pydantic import TypeAdapter

from router.cascade.proposal import EVENT_TYPE, Proposal
from router.server.bodies import adapter
from router.server.endpoints import Endpoint

Json = dict[str, Any]

_TEXT, _OBJECT = {"type": "string"}, {"type": "object"}
_ERRORS = {
    "401": "The token is missing or wrong",
    "403": "The Host or the Origin is not allowed",
    "413": "The body is over 8 MB",
    "422": "The body is not JSON, or its arguments cannot be used",
    "500": "The server failed, or has no fixture to replay. An LLM's failure is a `degraded` decision, not this",
}
_EVENTS = f"""Server-Sent Events, each with one line of JSON as its data, in this order:

- `provisional`: the local guess, a `Route`. Sent at once, and only if the LLM is asked.
- `decision`: the `Route`.
- `{EVENT_TYPE}`: the `data` of a `Proposal`, for each half that needs confirmation, the turn first.

If the server fails after the first event, `error`, an `Error`, ends the stream."""


def _record(properties: Json) -> Json:
    return {**_OBJECT, "required": list(properties), "properties": properties}


def _ref(name: str) -> Json:
    return {"$ref": f"#/components/schemas/{name}"}


def _nullable(schema: Json) -> Json:
    return {"anyOf": [schema, {"type": "null"}]}


def _proposal_data(subject: str, labels: Json, shown: Sequence[str], name: str, **heading: Json) -> Json:
    """`shown` words the proposed reading, and `name` is the field that names an alternative."""
    alternative = _record({**labels, name: _TEXT, "description": _TEXT})
    return _record(
        {
            "subject": {"const": subject},
            **heading,
            **labels,
            **dict.fromkeys(shown, _TEXT),
            "alternatives": {"type": "array", "items": alternative},
            "id": _TEXT,
            "version": {"type": "integer"},
            "checksum": _TEXT,
            "decision": {**_OBJECT, "description": "What confirming needs. Send it back as it is."},
        }
    )


def _proposal(with_choices: bool) -> Json:
    turn = {"kind": _ref("Kind"), "action_type": _nullable(_ref("ActionType"))}
    output = {"shape": _ref("Shape"), "content_mode": {"type": "boolean"}}
    subjects = [
        _proposal_data("turn", turn, ["label"], "label"),
        _proposal_data(
            "output", output, ["shape_label", "content_mode_label"], "label", title=_TEXT, intent=_ref("Intent")
        ),
    ]
    if with_choices:
        subjects.append(_proposal_data("choice", {"label": _nullable(_TEXT)}, ["title", "description"], "title"))
    return _record({"type": {"const": EVENT_TYPE}, "data": {"oneOf": subjects}})


def _content(description: str, schema: Json, media: str = "application/json") -> Json:
    return {"description": description, "content": {media: {"schema": schema}}}


def _post(endpoint: Endpoint, secured: bool) -> Json:
    replies = [_ref(kind.__name__) for kind in endpoint.gives]
    if replies:
        names = " or ".join(kind.__name__.lower() for kind in endpoint.gives)
        success = _content(f"The {names}", replies[0] if len(replies) == 1 else {"oneOf": replies})
    else:
        success = _content(_EVENTS, _TEXT, "text/event-stream")
    errors = {status: _content(why, _ref("Error")) for status, why in _ERRORS.items() if secured or status != "401"}
    return {
        "operationId": endpoint.name,
        "summary": endpoint.summary,
        "requestBody": {"required": True, **_content("At most 8 MB", _ref(endpoint.takes.__name__))},
        "responses": {"200": success, **errors},
        # The empty requirement says that this server also takes calls without a token.
        "security": [{"bearer": []}] if secured else [{}, {"bearer": []}],
    }


def _get(name: str, summary: str, schema: Json, media: str = "application/json") -> Json:
    responses = {"200": _content(summary, schema, media), "403": _content(_ERRORS["403"], _ref("Error"))}
    return {"get": {"operationId": name, "summary": summary, "responses": responses}}


def document(endpoints: Sequence[Endpoint], *, secured: bool) -> Json:
    modes: dict[type, Literal["validation", "serialization"]] = {each.takes: "validation" for each in endpoints}
    modes |= {kind: "serialization" for each in endpoints for kind in each.gives if kind is not Proposal}
    _, definitions = TypeAdapter.json_schemas(
        [(kind, mode, adapter(kind)) for kind, mode in modes.items()], ref_template="#/components/schemas/{model}"
    )
    schemas = definitions["$defs"]
    schemas |= {"Error": _record({"error": _TEXT}), "Proposal": _proposal(with_choices="Choice" in schemas)}
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "router",
            "summary": "Tells a generation engine what a message wants before it spends a generation on it.",
            "version": version("intent-shape-router"),
        },
        "paths": {
            **{each.path: {"post": _post(each, secured)} for each in endpoints},
            "/": _get("playground", "The playground", _TEXT, "text/html"),
            "/healthz": _get("health", "The server is up", _record({"status": {"const": "ok"}})),
            "/openapi.json": _get("schema", "This document", _OBJECT),
        },
        "components": {
            "schemas": schemas,
            "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer", "description": "ROUTER_TOKEN"}},
        },
    }
