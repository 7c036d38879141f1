"""Replay the exchanges in fixtures/, which came from a real model, through the real SDK and instructor."""

import json
from collections import Counter
from pathlib import Path

from router import LLM, Router
from router.output.matrix import valid_readings
from router.testing import watch_fixtures

FIXTURES = Path(__file__).parents[1] / "fixtures"
MODEL = "openai/smollm2-1.7b-instruct"


def test_at_least_forty_exchanges_cover_the_three_prompts_and_name_their_model():
    stored = [json.loads(file.read_text(encoding="utf-8")) for file in FIXTURES.glob("*.json")]
    assert len(stored) >= 40
    assert set(Counter(each["prompt"] for each in stored)) == {"turn", "output", "shape"}
    assert {each["model"] for each in stored} == {MODEL}


async def test_every_input_replays_to_the_models_own_answer_or_its_repair():
    rows = [json.loads(line) for line in (FIXTURES / "inputs.jsonl").read_text(encoding="utf-8").splitlines()]
    said = {}
    for file in FIXTURES.glob("*.json"):
        stored = json.loads(file.read_text(encoding="utf-8"))
        said[stored["input"]["request"].rpartition("\n")[2]] = stored["response"]["choices"][0]["message"]["content"]
    with Router(LLM(MODEL, fixtures=FIXTURES, deadline=60)) as router, watch_fixtures() as use:
        for row in rows:
            subject, text, _ = row.pop("set"), row.pop("text"), row.pop("expect")
            decision = await (router.triage if subject == "turn" else router.classify)(text, **row)
            answer = json.loads(said[text.rpartition("\n")[2]])
            assert (decision.source, decision.usage.requests) == ("llm", 1)
            assert decision.usage.input_tokens > 0
            if subject == "turn":
                assert decision.kind == answer["kind"]
                continue
            before = {"shape": decision.shape, "content_mode": decision.content_mode}
            before |= {correction.field: correction.before for correction in decision.corrections}
            assert before == {"shape": answer["shape"], "content_mode": answer["content_mode"]}
            assert (decision.shape, decision.content_mode) in valid_readings(decision.intent)
    assert (use.stale(FIXTURES), use.unused(FIXTURES)) == ([], [])


def test_a_real_answer_gives_the_details_that_no_rule_can_read():
    with Router(LLM(MODEL, fixtures=FIXTURES, deadline=60)) as router:
        output = router.classify_sync("Schreibe 10 Blogartikel über KI", escalate="always")
    assert (output.item_count, output.source) == (10, "llm")
