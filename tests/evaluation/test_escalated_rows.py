import pytest

from router import InputError, Router, Rule
from router.evaluation import evaluate
from router.testing import FakeLLM

SURE = Rule("sure", "^G ", kind="greeting")


def rows(*kinds):
    """Escalated rows whose local guess is `question`, and one that is settled, wrongly."""
    asked = [{"text": f"what is port {n}?", "escalate": "always", "kind": kind} for n, kind in enumerate(kinds)]
    return [*asked, {"text": "G x", "kind": "status"}]


@pytest.mark.parametrize(
    ("kinds", "llm", "local", "verdict"),
    [
        (["action", "action", "question", "status"], 2, 1, "better"),
        (["action", "question", "question", "question"], 1, 3, "worse"),
        (["action", "question", "status", "status"], 1, 1, "same"),
    ],
)
async def test_the_llm_is_set_beside_the_guesses_that_it_replaced(write, kinds, llm, local, verdict):
    fake = FakeLLM(kind="action")
    report = await evaluate(Router(fake, rules=[SURE]), write(rows(*kinds)))
    turns = report.sets["turn"]
    assert (turns.llm.rows, turns.llm.requests, len(fake.questions)) == (4, 4, 4)
    assert (turns.llm.main.ours.right, turns.llm.main.theirs.right, turns.llm.verdict) == (llm, local, verdict)
    assert report.reliability == llm / 4
    assert (turns.accuracy.right, turns.accuracy.rows) == (llm, 5)


async def test_a_failed_call_is_no_answer_of_the_llm(write):
    report = await evaluate(Router(FakeLLM(fail="timeout"), rules=[SURE]), write(rows("question", "action")))
    llm = report.sets["turn"].llm
    assert (llm.rows, llm.degraded, llm.verdict, report.reliability) == (2, {"timeout": 2}, "unmeasured", None)


async def test_the_llm_has_no_credit_for_a_pinned_shape(write):
    row = {"text": "money", "shape": "budget", "expect": {"shape": "budget", "intent": "travel"}}
    report = await evaluate(Router(FakeLLM(intent="travel")), write([row]), escalate="always")
    llm = report.sets["output"].llm
    assert (llm.rows, llm.labels["intent"].ours.right, report.reliability) == (1, 1, None)


async def test_the_gate_is_judged_on_the_local_tiers_alone(write):
    path = write(rows("question", "action"))
    with_llm = (await evaluate(Router(FakeLLM(kind="action")), path)).sets["turn"]
    without = (await evaluate(Router(), write([{**row, "escalate": None} for row in rows("question", "action")]))).sets
    local = {"settled", "curve", "calibration", "rules"}
    assert with_llm.model_dump(include=local) == without["turn"].model_dump(include=local)


async def test_escalating_with_no_llm_is_one_error(write):
    with pytest.raises(InputError, match="needs an LLM"):
        await evaluate(Router(), write(rows()), escalate="always")
