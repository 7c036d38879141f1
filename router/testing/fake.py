"""An LLM that gives a set answer or a set failure."""

import json
from collections.abc import Mapping
from operator import ne
from typing import Any

from pydantic import ValidationError

from router.cascade.decision import Cause, Degraded, Usage
from router.cascade.question import Question, Reply
from router.errors import ConfigError
from router.llm.answers import Json, labels_of, takes, wire_schema
from router.llm.config import ScriptedLLM
from router.output.catalog import Catalog
from router.output.labels import Intent, Shape

# For a field that the test leaves open.
_NEUTRAL = {"kind": "question", "complexity": "simple"}


class FakeLLM(ScriptedLLM):
    """Pass it as `Router(llm=FakeLLM(shape="calendar"))`, or `FakeLLM(fail="timeout")`.

    It needs no key, network, SDK or thread, and is never cached.

    Args:
        answer: The labels of the answer, as a dict.
        fail: The cause of a failure, in place of an answer.
        reliability: The answer's confidence.
        **labels: The labels of the answer, as keywords. Those left out get a neutral value, or the local one.

    Attributes:
        questions: Every question that it got, in order, with its `name`, `system` and `user` text.
    """

    answer: dict[str, Any]
    fail: Cause | None
    questions: list[Question]

    def __init__(
        self,
        answer: Mapping[str, Any] | None = None,
        /,
        *,
        fail: str | None = None,
        reliability: float = ScriptedLLM.reliability,
        **labels: Any,
    ) -> None:
        super().__init__("openai/fake", reliability=reliability)
        if answer is not None and not isinstance(answer, Mapping):
            raise ConfigError('FakeLLM takes labels as a dict or keywords, or a failure as fail="timeout"')
        labels = {**(answer or {}), **labels}
        fields = _answer_fields()
        if unknown := [name for name in labels if name not in fields]:
            raise ConfigError(f"FakeLLM has no field {unknown[0]!r}. Use fail, or any of: {', '.join(fields)}")
        if fail is not None and fail not in tuple(Cause):
            raise ConfigError(f"fail must be one of {', '.join(Cause)}, not {fail!r}")
        if fail is not None and labels:
            raise ConfigError("FakeLLM gives an answer or a failure, not both")
        vars(self).update(model="fake", answer=labels, fail=fail and Cause(fail), questions=[])

    def reply(self, question: Question) -> Reply:
        """Return the set answer or failure for `question`, and keep the question."""
        self.questions.append(question)
        usage = Usage(model=self.model, requests=1)
        if self.fail is not None:
            return Reply(degraded=Degraded(cause=self.fail, detail="FakeLLM was set to fail"), usage=usage)
        fields = wire_schema(question.schema)["properties"]
        # The router fills a field that need not be answered from its own guess.
        needed = {name for name, field in question.schema.model_fields.items() if field.is_required()} | {"reposted"}
        catalog = getattr(question.schema, "catalog", None)
        given = (_suited(catalog, self.answer) if catalog else {}) | self.answer
        values = {name: _value(name, field, given) for name, field in fields.items() if name in {*needed, *given}}
        try:
            answer = question.schema.model_validate_json(json.dumps(values, default=repr), strict=True)
        except ValidationError as error:
            name = str(error.errors()[0]["loc"][0])
            valid = ", ".join(map(str, labels_of(fields[name]))) or "True, False"
            raise ConfigError(f"FakeLLM's {name} must be one of {valid}, not {values[name]!r}") from None
        return Reply(answer=answer, reliability=self.reliability, usage=usage)

    def __repr__(self) -> str:
        return f"FakeLLM(fail={self.fail.value!r})" if self.fail else f"FakeLLM({self.answer!r})"

    def __getstate__(self) -> dict[str, Any]:
        # A question's schema may be a class made at run time, which does not pickle.
        return {**super().__getstate__(), "questions": []}

    __eq__ = object.__eq__
    __hash__ = object.__hash__


def _answer_fields() -> list[str]:
    """One fake serves all the prompts, so no single schema can tell a misspelt field from another prompt's."""
    # Imported here because the pytest plugin loads this module in every project.
    from router.output.answers import OutputAnswer
    from router.taxonomy.predict import ChoiceAnswer
    from router.turn.predict import TurnAnswer

    return list(TurnAnswer.model_fields | OutputAnswer.model_fields | ChoiceAnswer.model_fields)


def _value(name: str, field: Json, given: Mapping[str, Any]) -> Any:
    if name in given:
        return given[name]
    if name == "kind" and given.get("action_type"):
        return "action"
    if takes(field, "null"):
        return None
    if labels := labels_of(field):
        return _NEUTRAL[name] if _NEUTRAL.get(name) in labels else labels[0]
    return False


def _suited(catalog: Catalog, given: Mapping[str, Any]) -> dict[str, Any]:
    """An intent, a shape and a content mode that the matrix leaves alone, as near to the given ones as there are."""
    own_shape = given.get("shape", Shape.CHECKLIST) not in tuple(Shape)
    neutral = {"shape": Shape.CHECKLIST, "content_mode": own_shape, "intent": Intent.PERSONAL}
    wanted = [given.get(name, value) for name, value in neutral.items()]
    valid = ((*reading, intent) for intent, row in catalog.rows.items() for reading in row)
    return dict(zip(neutral, min(valid, key=lambda labels: list(map(ne, labels, wanted))), strict=True))
