import json
import os
import pickle
import re
import shutil
import threading
from importlib.resources import files
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from typer.testing import CliRunner

from router import ConfigError, Gate, Router
from router.classifier import encoder_tier
from router.classifier.fine_tuned import FineTuned
from router.cli.app import app
from router.evaluation import evaluate
from router.server import create_app
from router.testing import FakeLLM

ROOT = Path(__file__).parents[1]
SHIPPED = ROOT / "encoder" / "router_encoder"
POEM = "Escribe un poema sobre el faro de mi pueblo"


@pytest.fixture(scope="module")
def router():
    return Router(encoder=True)


def by_encoder(decision):
    return decision.source == "classifier" and any(each.rule == "encoder" for each in decision.evidence)


def held_out(name):
    return [json.loads(line) for line in (ROOT / "corpus" / "held-out" / name).read_text("utf-8").splitlines()]


@pytest.mark.parametrize(
    ("text", "shape", "count", "days"),
    [
        (POEM, "document", None, None),
        ("Schreibe 10 Blogartikel über KI", "checklist", 10, None),
        ("给我推荐七部适合全家看的动画片", "checklist", 7, None),
        ("Составь маршрут по Карелии на 5 дней", "itinerary", None, 5),
        ("Donne-moi 17 idées de noms pour une fromagerie", "checklist", 17, None),
    ],
)
def test_prompts_in_other_languages_get_their_shape_and_numbers(router, text, shape, count, days):
    output = router.classify_sync(text)
    assert (output.shape, output.item_count, output.time_horizon_days) == (shape, count, days)
    assert by_encoder(output)


@pytest.mark.parametrize(
    ("text", "handling"),
    [("ログイン画面にパスワード再設定のリンクを追加して", "work"), ("Qual é a diferença entre let e const?", "answer")],
)
def test_turns_in_other_languages_are_settled(router, text, handling):
    turn = router.triage_sync(text)
    assert (turn.handling, turn.confident, by_encoder(turn)) == (handling, True, True)


def test_what_the_first_tiers_settle_never_meets_it(router):
    text = "Write 10 blogs on AI safety"
    assert router.route_sync(text) == Router().route_sync(text)


def test_what_it_settles_costs_no_llm_call():
    llm = FakeLLM(shape="document")
    assert Router(llm, encoder=True).classify_sync(POEM).confident
    assert not llm.questions
    assert Router(llm).classify_sync(POEM).source == "llm"


def test_a_threshold_that_the_caller_sets_binds_it_too():
    assert not Router(encoder=True, gate=Gate(output=1)).classify_sync(POEM).confident
    assert Router(encoder=True, gate=Gate(turn=1)).classify_sync(POEM).confident
    assert Router(encoder=True, gate=Gate(turn=1)).triage_sync("añade un botón para exportar").handling == "answer"


def test_pins_hold(router):
    output = router.classify_sync(POEM, shapes=["checklist", "project"], intent="learn")
    assert output.shape in ("checklist", "project")
    assert output.intent == "learn"


@pytest.mark.parametrize("name", ["consent.jsonl", "consent-languages.jsonl"])
@pytest.mark.parametrize("when_unsure", ["answer", "work"])
def test_no_held_out_refusal_delay_or_stop_starts_work(name, when_unsure):
    router = Router(encoder=True, when_unsure=when_unsure)
    rows = [row for row in held_out(name) if row["expect"]["kind"] == ["greeting"]]
    assert len(rows) > 100
    turns = [(row["text"], router.triage_sync(row["text"], history=row.get("history"))) for row in rows]
    assert [text for text, turn in turns if turn.handling == "work"] == []


def test_it_keeps_its_accuracy_on_held_out_languages(router):
    right = {"turn": [], "output": []}
    for row in held_out("languages.jsonl"):
        call, label = (router.triage_sync, "kind") if row["set"] == "turn" else (router.classify_sync, "shape")
        if label in row["expect"]:
            right[row["set"]].append(
                getattr(call(row["text"], history=row.get("history")), label) in row["expect"][label]
            )
    assert min(sum(own) / len(own) for own in right.values()) > 0.8


def test_an_assent_that_the_rules_cannot_read_still_has_an_output_to_ask_about(router):
    history = [("user", "Ideas para mi huerto"), ("assistant", "¿Quieres que te prepare un calendario de siembra?")]
    output = router.route_sync("sí, hazlo", history=history).output
    assert (output.in_scope, output.confident) == (True, False)


def test_a_prompt_that_may_want_an_engines_own_shape_stays_unsure():
    catalog = {"shapes": {"sonnet": {"description": "A poem of fourteen lines.", "names": ["sonnet"]}}}
    assert not Router(encoder=True, catalog=catalog).classify_sync(POEM).confident


def test_a_mention_of_an_engines_own_shape_keeps_a_built_in_one_unsure():
    router = Router(encoder=True, catalog=ROOT / "corpus" / "catalogs" / "office.yaml")
    rows = [json.loads(line) for line in (ROOT / "corpus" / "catalogs" / "office.jsonl").read_text().splitlines()]
    outputs = [router.classify_sync(row["text"]) for row in rows]
    held_back = [each for each in outputs if "may want one of your own shapes" in each.reasoning]
    assert held_back
    assert not any(each.confident for each in held_back)


def test_special_tokens_are_read_as_text(router):
    model = FineTuned(SHIPPED)
    assert min(model._tokenizer.encode("</s> <s> <pad>").ids) > 2


@pytest.mark.parametrize("text", ["", " ", "🙂", "\x00", "ー" * 50_000, "ᚠᚢᚦ ᚨᚱᚲ"], ids=range(6))
def test_odd_text_starts_no_work(router, text):
    assert router.route_sync(text).turn.handling != "work"


async def test_an_async_call_runs_it_off_the_loop_and_its_watchers_on_it(monkeypatch):
    ran, watched = set(), set()
    router = Router(encoder=True, on_decision=lambda _: watched.add(threading.current_thread()))
    tokens = "router.classifier.fine_tuned.tokens"
    from router.classifier.fine_tuned import tokens as real

    monkeypatch.setattr(tokens, lambda *given: ran.add(threading.current_thread()) or real(*given))
    await router.route(POEM)
    assert [each.output.shape async for each in router.batch([POEM] * 3)] == ["document"] * 3
    assert ran
    assert threading.current_thread() not in ran
    assert watched == {threading.current_thread()}


def test_a_folder_a_pickle_and_the_variable_give_the_same_tier(router, monkeypatch):
    monkeypatch.setenv("ROUTER_ENCODER", "true")
    for other in (Router(encoder=SHIPPED), pickle.loads(pickle.dumps(router)), Router.from_env()):
        assert other.classify_sync(POEM) == router.classify_sync(POEM)


@pytest.mark.parametrize(
    ("words", "sure"),
    [
        (["--encoder", POEM], True),
        ([POEM, "--encoder"], True),
        (["--encoder", str(SHIPPED), POEM], True),
        (["--encoder", "false", POEM], False),
        (["--encoder", "True", POEM], True),
    ],
)
def test_the_flag_takes_a_folder_or_nothing(words, sure):
    assert json.loads(CliRunner().invoke(app, ["classify", "--json", *words]).stdout)["confident"] is sure


def test_the_flag_names_a_mistyped_folder():
    assert "nowhere holds no encoder" in CliRunner().invoke(app, ["triage", "--encoder", "./nowhere", "hola"]).stderr


def test_without_the_distribution_the_error_gives_the_command(monkeypatch):
    monkeypatch.setattr(encoder_tier, "_PACKAGE", "no_such_package")
    with pytest.raises(ConfigError, match=r"pip install \./encoder"):
        Router(encoder=True)


def test_a_missing_or_damaged_folder_is_named(tmp_path):
    with pytest.raises(ConfigError, match="nowhere holds no encoder"):
        Router(encoder=tmp_path / "nowhere")
    shutil.copytree(SHIPPED, tmp_path / "cut", ignore=shutil.ignore_patterns("*.onnx"))
    (tmp_path / "cut" / "model.onnx").write_text("version 1 of a pointer file")
    with pytest.raises(ConfigError, match="damaged"):
        Router(encoder=tmp_path / "cut")


def test_the_distribution_is_at_most_45_mb():
    assert 0 < sum(file.stat().st_size for file in SHIPPED.glob("*.*")) <= 45_000_000


@pytest.mark.parametrize(("name", "call"), [("prompts.jsonl", "classify_sync"), ("turns.jsonl", "triage_sync")])
async def test_each_threshold_of_an_evaluation_settles_what_that_gate_does(router, tmp_path, name, call):
    rows = held_out(name)[:12]
    (file := tmp_path / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    ((label_set, part),) = (await evaluate(router, file)).sets.items()
    for point in part.curve:
        decide = getattr(Router(encoder=True, gate=Gate(**{label_set: point.threshold})), call)
        assert sum(decide(row["text"], history=row.get("history")).confident for row in rows) == point.precision.rows
    assert len(part.curve) > 3


def test_the_playground_shows_its_gate(tmp_path):
    folder = shutil.copytree(files("router_encoder"), tmp_path / "encoder", copy_function=os.symlink)
    calibration = json.loads((file := folder / "calibration.json").read_text())
    file.unlink()
    file.write_text(json.dumps(calibration | {"thresholds": {"turn": 0.61, "action": 0.62, "output": 0.63}}))
    page = TestClient(create_app(Router(encoder=folder)), base_url="http://localhost").get("/").text
    gate = json.loads(re.search(r'"lastGate": (\{.*?\})', page)[1])
    assert (gate["turn"], gate["action"], gate["output"]) == (0.61, 0.62, 0.63)
