import itertools
import json
import random
import re
import stat

import pytest

from router import ConfigError, Router, Taxonomy
from router.cascade.question import Reply
from router.llm.config import ScriptedLLM
from router.testing import FakeLLM
from router.training.traffic import read_traffic
from tests.support.terminal import printed, run

SIDES = "north south east west upper lower inner outer front rear left right old spare main small large blue"
PARTS = "valve pump boiler tank hatch panel crane winch mast deck cabin rudder anchor hull galley radar"
THINGS = [f"{side} {part}" for side, part in itertools.product(SIDES.split(), PARTS.split())]
# A crew's own words, which no shipped weight knows.
JARGON = {"wibble": {"kind": "question"}, "frobnik": {"kind": "action", "action_type": "general"}}
FORMS = {
    "zorgram": {"intent": "ops", "shape": "tracker", "content_mode": False},
    "blixlet": {"intent": "ops", "shape": "document", "content_mode": False},
}
DESKS = {"skreet": {"label": "repairs"}, "plonko": {"label": "stores"}}
AMBIGUOUS = "Write 10 blogs for my site"


class Crew(ScriptedLLM):
    """Answers by the jargon in the request."""

    def reply(self, question):
        words = json.loads(question.user)["request"].split()
        labels = next(own for word, own in (JARGON | FORMS | DESKS).items() if word in words)
        return Reply(answer=FakeLLM(labels).reply(question).answer, reliability=0.9)


def entries(log):
    return [json.loads(line) for line in log.read_text().splitlines()]


@pytest.fixture
def log(tmp_path):
    return tmp_path / "traffic.jsonl"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "learned.gz"


@pytest.fixture
def turn_log(log):
    router = Router(Crew("openai/crew"), traffic_log=log)
    for thing, word in itertools.product(THINGS, JARGON):
        router.triage_sync(f"{thing} {word}", escalate="always")
    return log


def test_the_log_keeps_the_llms_answers_and_no_sure_text_or_host_text(log):
    router = Router(FakeLLM(kind="action", action_type="general"), traffic_log=log)
    router.triage_sync("thanks")
    router.triage_sync("hm", escalate="never")
    router.triage_sync("use notes.md: aft winch frobnik", escalate="always")
    (entry,) = entries(log)
    assert (entry["version"], entry["type"], entry["set"], entry["text"]) == (1, "answer", "turn", "aft winch frobnik")
    assert entry["labels"] == {"kind": "action", "action_type": "general", "reposted": False, "stance": None}
    assert stat.S_IMODE(log.stat().st_mode) == 0o600


def test_an_answer_that_the_callers_pins_narrowed_is_not_logged(log):
    Router(FakeLLM(), traffic_log=log).classify_sync("aft winch", shapes=["budget", "tracker"], escalate="always")
    assert entries(log) == []


def test_a_confirmation_through_another_worker_outweighs_the_llms_answer(log):
    llm = FakeLLM(intent="create", shape="checklist", content_mode=True)
    event = json.dumps(Router(llm, traffic_log=log).classify_sync(AMBIGUOUS).proposal().event())
    (answered,) = read_traffic([log]).rows
    worker = Router(traffic_log=log)
    final = worker.confirm(event, 1)
    Router(llm, traffic_log=log).classify_sync(AMBIGUOUS)
    (confirmed,) = read_traffic([log]).rows
    assert (answered.labels["shape"], confirmed.labels["shape"], final.shape) == ("checklist", "project", "project")
    assert (confirmed.text, confirmed.weight > answered.weight) == (AMBIGUOUS, True)
    assert worker.stats().by_source == {"user": 1}


def test_our_own_guess_teaches_nothing_until_the_person_confirms_it(log):
    router = Router(traffic_log=log)
    proposal = router.classify_sync(AMBIGUOUS).proposal()
    assert read_traffic([log]).rows == []
    router.confirm(proposal)
    assert [row.labels for row in read_traffic([log]).rows] == [{"shape": "checklist", "content_mode": True}]


def test_a_confirmation_that_two_texts_could_own_is_dropped(log):
    router = Router(traffic_log=log)
    first, second = router.triage_sync("zzqx"), router.triage_sync("qqzv")
    assert first == second
    router.confirm(first.proposal(), 1)
    assert read_traffic([log]).rows == []


def test_an_audited_text_stands_for_those_not_drawn(log):
    router = Router(FakeLLM(kind="greeting"), traffic_log=log, audit_rate=0.25)
    for _ in range(200):
        router.triage_sync("thanks")
    assert [(row.text, row.stands_for) for row in read_traffic([log]).rows] == [("thanks", 4)]


def test_a_log_that_cannot_be_written_fails_at_the_start_and_never_in_a_call(tmp_path, log, caplog):
    with pytest.raises(ConfigError, match="cannot write the traffic log"):
        Router(traffic_log=tmp_path / "absent" / "traffic.jsonl")
    router = Router(FakeLLM(), traffic_log=log)
    log.unlink()
    log.mkdir()
    assert [router.triage_sync("hm", escalate="always").source for _ in range(3)] == ["llm"] * 3
    assert caplog.text.count("Cannot write the traffic log") == 1


def test_a_torn_line_is_reported_and_spoils_no_other(log):
    router = Router(FakeLLM(), traffic_log=log)
    router.triage_sync("one", escalate="always")
    log.write_text(log.read_text() + '{"version": 1, "ty')
    router.triage_sync("two", escalate="always")
    traffic = read_traffic([log])
    assert [row.text for row in traffic.rows] == ["one", "two"]
    assert [fault.split(": ")[0] for fault in traffic.faults] == [f"{log}, line 2"]


def test_what_is_learnt_about_turns_settles_new_text_and_leaves_sure_cases_alone(turn_log, out):
    (trial,) = printed("learn", turn_log, "--out", out)["trials"]
    assert (trial["rows"], trial["refusal"], trial["precision"]) == (2 * len(THINGS), None, 1)
    assert stat.S_IMODE(out.stat().st_mode) == 0o600
    before, after = Router(), Router(learned=out)
    for word, labels in JARGON.items():
        assert not before.triage_sync(f"green ladder {word}").confident
        turn = after.triage_sync(f"green ladder {word}")
        assert (turn.kind, turn.confident) == (labels["kind"], True)
    assert after.route_sync("Write 10 blogs on AI safety") == before.route_sync("Write 10 blogs on AI safety")


def test_learning_shows_its_progress_unless_it_is_quiet(turn_log, out, monkeypatch):
    monkeypatch.setattr("router.cli.terminal._SECONDS_BETWEEN_LOG_LINES", 0)
    shares = [
        int(share) for share in re.findall(r"Learning turns: (\d+)%", run("learn", turn_log, "--out", out).stderr)
    ]
    assert (shares[0], shares[-1], shares) == (0, 100, sorted(shares))
    again = run("learn", turn_log, "--out", out, "--quiet")
    assert (again.exit_code, again.stderr) == (0, "")


def test_what_is_learnt_about_outputs_settles_new_text(log, out):
    router = Router(Crew("openai/crew"), traffic_log=log)
    for thing, word in itertools.product(THINGS, FORMS):
        router.classify_sync(f"{thing} {word}")
    assert run("learn", log, "--out", out).exit_code == 0
    for word, labels in FORMS.items():
        output = Router(learned=out).classify_sync(f"green ladder {word}")
        assert (output.shape, output.intent, output.confident) == (labels["shape"], "ops", True)


def test_a_taxonomy_is_refitted_from_the_log(tmp_path, log, out):
    taxonomy = Taxonomy.fit({"repairs": ["it is broken", "fix the leak"], "stores": ["order more", "we ran out"]})
    taxonomy.save(tmp_path / "desks.gz")
    router = Router(Crew("openai/crew"), traffic_log=log)
    for thing, word in itertools.product(THINGS, DESKS):
        router.choose_sync(taxonomy, f"{thing} {word}")
    assert "need --taxonomy" in run("learn", log, "--out", out).stderr
    assert run("learn", log, "--taxonomy", tmp_path / "desks.gz", "--out", out).exit_code == 0
    choice = Router().choose_sync(Taxonomy.load(out), "north deck rudder plonko")
    assert (choice.label, choice.confident) == ("stores", True)
    assert stat.S_IMODE(out.stat().st_mode) == 0o600


@pytest.mark.parametrize("held_out_only", [False, True])
def test_nothing_is_written_when_precision_does_not_hold(turn_log, out, held_out_only):
    held_out = {row.text for row in read_traffic([turn_log]).rows if row.part == 0}
    dice, spoiled = random.Random(0), entries(turn_log)
    for entry in spoiled:
        if not held_out_only or entry["text"] in held_out:
            entry["labels"] = {"kind": dice.choice(["question", "greeting"]), "action_type": None, "reposted": False}
    turn_log.write_text("".join(json.dumps(entry) + "\n" for entry in spoiled))
    out.write_text("the last good file")
    result = run("learn", turn_log, "--out", out, "--force")
    assert (result.exit_code, out.read_text()) == (1, "the last good file")
    assert ("precision on held-out rows" if held_out_only else "no threshold") in result.stdout


def test_a_short_log_says_how_much_is_needed(log, out):
    Router(FakeLLM(), traffic_log=log).triage_sync("hm", escalate="always")
    result = run("learn", log, "--out", out)
    assert (result.exit_code, out.exists()) == (1, False)
    assert "at least 100" in result.stdout


def test_a_log_from_a_newer_release_is_refused(log, out):
    log.write_text('{"version": 2}\n')
    result = run("learn", log, "--out", out)
    assert result.exit_code == 2
    assert "format version 2" in result.stderr


def test_a_damaged_file_is_refused_when_the_router_is_built(out):
    out.write_text("not weights")
    with pytest.raises(ConfigError, match="damaged"):
        Router(learned=out)
