"""A small generation engine: it classifies a prompt, pauses on a proposal, and lays out the result.

    uvicorn --factory examples.engine:create_engine
    curl -N localhost:8000/generate --json '{"prompt": "Write 10 blogs for my site"}'

A stream that ends with `classification_proposal` is paused. POST that event's data to /resume with the
person's choice, on any worker. A stream that ends with `done` has the output as that event's data: send it
as `previous` with the next prompt, and "make it 20" revises the result. The groups come out empty: filling
them is your own model's job. The engine has one shape of its own, which "a storyboard for our advert" asks for.
"""

import json
from collections.abc import Iterator
from typing import Any

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse, StreamingResponse
from pydantic import BaseModel, StrictInt

from router import InputError, Output, Router, Shape

CATALOG = {
    "shapes": {
        "storyboard": {
            "description": "A film or an advert drawn as panels, shot by shot",
            "names": ["storyboard", "shot list"],
            "examples": ["sketch my short film panel by panel", "what the camera sees in each scene of our video"],
            "content_mode": True,
            "groups": "Scenes",
        }
    }
}
LAYOUT = {"title", "shape", "content_mode", "groups", "scheduler", "custom_properties", "source", "revises"}
MAX_GROUPS = 12
# How many groups a shape starts with, where the prompt's span does not say.
GROUPS = {Shape.CHECKLIST: 1, Shape.COMPARISON: 2, Shape.TRACKER: 3, Shape.DOCUMENT: 3, "storyboard": 5}
DAYS_A_GROUP = {Shape.ITINERARY: 1, Shape.ROUTINE: 1, Shape.SCHEDULE: 1, Shape.CALENDAR: 7, Shape.CURRICULUM: 7}


class Prompt(BaseModel):
    prompt: str
    output_as: str = "auto"
    previous: dict[str, Any] | None = None


class Answer(BaseModel):
    proposal: dict[str, Any]
    choice: StrictInt


def lay_out(output: Output) -> Iterator[dict[str, Any]]:
    """The shape says what the groups are, and the scheduler says how they stand in time."""
    entries = output.item_count or sum(output.complexity.entry_range) // 2
    days = output.time_horizon_days
    count = GROUPS.get(output.shape, 4)
    if days and output.shape in DAYS_A_GROUP:
        count = -(-days // DAYS_A_GROUP[output.shape])
    count = min(count, entries, MAX_GROUPS)
    for index in range(count):
        group: dict[str, Any] = {"id": index + 1, "entries": entries // count + (index < entries % count)}
        if output.scheduler == "DAG":
            group["depends_on"] = [index] if index else []
        elif output.scheduler == "SLOT":
            group["slot"] = {"day": 1 + index * (days or 1) // count, "order": index + 1}
        yield group


def generate(output: Output) -> Iterator[str]:
    if output.needs_confirmation:
        yield output.proposal().sse()
        return
    yield sse("layout", output.model_dump(mode="json", include=LAYOUT))
    for group in lay_out(output):
        yield sse("group", group)
    yield sse("done", output.model_dump(mode="json"))


def sse(name: str, data: object) -> str:
    return f"event: {name}\ndata: {json.dumps(data)}\n\n"


def create_engine(router: Router | None = None) -> FastAPI:
    router = router or Router.from_env(catalog=CATALOG)
    app = FastAPI(openapi_url=None)

    @app.post("/generate")
    async def start(body: Prompt) -> StreamingResponse:
        output = await router.classify(body.prompt, output_as=body.output_as, previous=body.previous)
        return StreamingResponse(generate(output), media_type="text/event-stream")

    @app.post("/resume")
    async def resume(body: Answer) -> StreamingResponse:
        output = router.confirm(body.proposal, body.choice)
        if not isinstance(output, Output):
            raise InputError("this proposal is not about an output")
        return StreamingResponse(generate(output), media_type="text/event-stream")

    @app.exception_handler(InputError)
    async def refuse(_: Request, error: InputError) -> JSONResponse:
        return JSONResponse({"error": str(error)}, 422)

    return app
