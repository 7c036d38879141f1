import asyncio
import pickle
import subprocess
import sys

import pytest

import router as package
from router import ConfigError, Gate, InputError, Route, Router, RouterError, Rule
from router.testing import FakeLLM
from tests.support.provider import Provider, answer, hang

BLOGS = "Write 10 blogs on AI safety"
NOTHING_PASSES = Gate(turn=1, output=1)


def test_the_public_surface_is_this_and_no_more():
    assert set(package.__all__) == {
        *("Router", "LLM", "Gate", "Rule", "Taxonomy", "PRESETS"),
        *("Kind", "ActionType", "Stance", "Intent", "Shape", "Complexity"),
        *("Turn", "Output", "Route", "Catalog", "Choice", "Proposal"),
        *("RouterError", "InputError", "ConfigError", "FixtureMiss"),
    }


def test_a_keyless_call_loads_no_sdk_and_no_numpy():
    program = (
        f"import sys, router; router.Router().route_sync({BLOGS!r});"
        "print(sorted({'openai', 'anthropic', 'instructor', 'numpy', 'httpx2', 'sklearn'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"


async def test_route_gives_both_decisions():
    route = await Router().route(BLOGS, tag="job-7")
    assert (route.turn.kind, route.turn.handling) == ("action", "work")
    assert (route.output.shape, route.output.content_mode, route.output.item_count) == ("checklist", True, 10)
    assert (route.turn.tag, route.output.tag, route.usage, route.needs_confirmation) == ("job-7", "job-7", None, False)
    assert Route.model_validate_json(route.model_dump_json()) == route


@pytest.mark.parametrize("text", ["thanks", "ping"])
def test_route_has_no_output_for_a_sure_greeting_or_status(text):
    assert Router().route_sync(text).output is None


def test_a_sure_case_sends_no_request():
    llm = FakeLLM()
    Router(llm).route_sync(BLOGS)
    assert llm.questions == []


def test_an_unsure_route_asks_once_for_each_half_and_adds_up_the_usage():
    llm = FakeLLM(kind="action", intent="create", shape="calendar", content_mode=True, reliability=0.8)
    route = Router(llm, gate=NOTHING_PASSES).route_sync(BLOGS)
    assert [question.name for question in llm.questions] == ["turn", "output"]
    assert (route.output.shape, route.output.source, route.output.confidence) == ("calendar", "llm", 0.8)
    assert route.usage.requests == 2


def test_route_skips_the_output_when_the_llm_finds_a_greeting():
    assert Router(FakeLLM(kind="greeting"), gate=NOTHING_PASSES).route_sync(BLOGS).output is None


def test_a_failed_call_returns_the_local_guess_flagged():
    failed = Router(FakeLLM(fail="rate_limited"), gate=NOTHING_PASSES).classify_sync(BLOGS)
    assert failed.degraded.cause == "rate_limited"
    assert failed.model_copy(update={"degraded": None}) == Router(gate=NOTHING_PASSES).classify_sync(BLOGS)


def test_one_deadline_covers_both_halves_of_a_route():
    with Provider(hang()) as server, Router(server.llm(), gate=NOTHING_PASSES) as router:
        route = router.route_sync(BLOGS, deadline=1)
        assert (route.turn.degraded.cause, route.output.degraded.cause) == ("timeout", "timeout")
        assert server.count <= 1


def test_escalate_never_keeps_an_unsure_case_local():
    llm = FakeLLM()
    turn = Router(llm, gate=NOTHING_PASSES).triage_sync(BLOGS, escalate="never")
    assert (turn.confident, turn.degraded, llm.questions) == (False, None, [])


@pytest.mark.parametrize("text", ["", " \n\t", [{"type": "image_url", "image_url": {"url": "data:,"}}], []])
def test_a_message_with_nothing_in_it_is_unsure_and_asks_no_llm(text):
    llm = FakeLLM()
    route = Router(llm).route_sync(text, escalate="always")
    assert (route.turn.kind, route.turn.source, route.turn.confident) == ("question", "default", False)
    assert (route.output.source, route.output.confident, llm.questions) == ("default", False, [])


@pytest.mark.parametrize(
    ("ask", "text", "expected"),
    [
        ("unsure", "add a button", False),
        ("unsure", "", True),
        ("always", "add a button", True),
        ("always", "thanks", False),
        ("never", "", False),
    ],
)
def test_the_ask_policy_works_on_the_router_and_on_the_call(ask, text, expected):
    assert Router(ask=ask).triage_sync(text).needs_confirmation is expected
    assert Router().triage_sync(text, ask=ask).needs_confirmation is expected


def test_instructions_reach_the_system_prompt_and_the_text_and_page_do_not():
    llm = FakeLLM()
    Router(llm, instructions="We sell boats.").triage_sync("paint the hull", page="SECRET PAGE", escalate="always")
    (question,) = llm.questions
    assert "We sell boats." in question.system
    assert "paint the hull" in question.user
    assert "paint the hull" not in question.system
    assert "SECRET" not in question.system + question.user


def test_equality_ignores_how_the_call_went():
    first, second = Router().route_sync(BLOGS, tag="a"), Router().route_sync(BLOGS, tag="b")
    assert first == second
    assert hash(first) == hash(second)
    assert first != Router().route_sync("Write 11 blogs on AI safety")


def test_a_pickled_router_keeps_its_options():
    router = Router(rules=[Rule("ship", r"^/ship\b", kind="action")], prefixes=["[bot]"], ask="always")
    turn = pickle.loads(pickle.dumps(router)).triage_sync("[bot] /ship it?")
    assert (turn.kind, turn.evidence[0].rule, turn.needs_confirmation) == ("action", "ship", True)


async def test_sync_calls_work_inside_a_running_loop_and_equal_async_ones():
    with Provider(answer(kind="action", action_type="general")) as server:
        async with Router(server.llm(), cache=None) as router:
            turns = await asyncio.gather(router.triage(BLOGS, escalate="always"))
            assert turns == [router.triage_sync(BLOGS, escalate="always")]
            assert (turns[0].source, server.count) == ("llm", 2)


@pytest.mark.parametrize(
    ("text", "arguments", "cause"),
    [
        (None, {}, "must be a string or a list of content parts, not NoneType"),
        (b"hi", {}, "not bytes"),
        ([7], {}, 'no "type"'),
        pytest.param("x" * 1_000_001, {}, "1,000,001 characters", id="too long"),
        ("hi", {"history": "hello"}, "history must be a list"),
        ("hi", {"history": [{"content": "hello"}]}, 'needs a "role"'),
        ("hi", {"shape": "blob"}, "unknown shape 'blob'; use one of: project, schedule"),
        ("hi", {"escalate": "always"}, "needs an LLM"),
        ("hi", {"escalate": "sometimes"}, "auto, always, never"),
        ("hi", {"ask": True}, "unsure, always, never"),
        ("hi", {"deadline": 0}, "positive number"),
        ("hi", {"deadline": float("nan")}, "positive number"),
        ("hi", {"deadline": 10**400}, "positive number"),
        ("hi", {"tag": 3}, "tag must be a string"),
        ("hi", {"shap": "project"}, "no argument 'shap'"),
    ],
)
def test_bad_input_names_its_cause(text, arguments, cause):
    with pytest.raises(InputError, match=cause) as raised:
        Router().route_sync(text, **arguments)
    assert isinstance(raised.value, RouterError)
    assert isinstance(raised.value, ValueError)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"llm": "gpt"}, "openai/MODEL"),
        ({"llm": "openai/small"}, "OPENAI_API_KEY"),
        ({"gate": 0.9}, "gate must be a Gate"),
        ({"ask": "maybe"}, "unsure, always, never"),
        ({"when_unsure": "reply"}, "answer, work"),
        ({"prefixes": [1]}, "prefixes must be a str"),
        ({"cache": "disk"}, "cache"),
        ({"on_decision": [1]}, "on_decision"),
        ({"audit_rate": 2}, "from 0 to 1"),
        ({"audit_rate": 0.1}, "needs an LLM"),
        ({"rules": [Rule("open", "(", kind="action")]}, "'open' has a bad regular expression"),
        ({"rules": [Rule("odd", "x", kind="chat")]}, "unknown kind 'chat'"),
        ({"rules": [Rule("odd", "x", colour="red")]}, "it can set kind"),
        ({"rules": [Rule("odd", "x")]}, "sets no label"),
        ({"rules": [Rule("odd", "x", kind="action", hits=["y"])]}, "its own example 'y'"),
        ({"rules": [Rule("odd", "x", kind="question", action_type="fix_bug")]}, "contradict"),
        ({"rules": [Rule("odd", "x", shape="budget", content_mode=True)]}, "contradict"),
    ],
)
def test_a_bad_option_fails_when_the_router_is_built(options, cause):
    with pytest.raises(ConfigError, match=cause):
        Router(**options)


@pytest.mark.parametrize("value", [-0.1, 1.1, "high", True, float("nan")])
def test_a_threshold_is_a_number_from_zero_to_one(value):
    with pytest.raises(ConfigError, match="from 0 to 1"):
        Gate(turn=value)
