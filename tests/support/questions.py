"""Small questions for testing the LLM tier apart from the cascade."""

import json
from enum import StrEnum
from typing import Literal

from pydantic import BaseModel

from router.cascade.question import Question


class Kind(StrEnum):
    QUESTION = "question"
    ACTION = "action"


class Answer(BaseModel):
    kind: Kind
    action_type: Literal["fix_bug", "add_feature"] | None
    reposted: bool = False


def question(request="is it done?", *, system="Classify the request.", schema=Answer, **given):
    return Question("turn", system, json.dumps({"request": request}), schema, {"text": request, **given})


def ask(gateway, request="is it done?", *, deadline=30, **parts):
    return gateway.submit(question(request, **parts), deadline=deadline).result(60)
