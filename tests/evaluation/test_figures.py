import json
from pathlib import Path

import pytest

from router import Gate, InputError, Router
from router.evaluation import Report, evaluate

HELD_OUT = Path(__file__).parents[2] / "corpus" / "held-out"

TURNS = [
    {"id": "a", "text": "Q one", "team": "x", "old": "question", "expect": {"kind": "question", "reposted": False}},
    {"id": "b", "text": "Q two", "team": "x", "old": "action", "expect": {"kind": "action", "action_type": "general"}},
    {
        "id": "c",
        "text": "F three",
        "team": "y",
        "old": "Question",
        "expect": {"kind": "action", "action_type": "general"},
    },
    {"id": "d", "text": "F four", "team": "y", "old": "chat", "expect": {"kind": "action", "action_type": "fix_bug"}},
    {"id": "e", "text": "G five", "expect": {"kind": ["status", "greeting"]}},
]


def counts(score):
    return score.right, score.rows


@pytest.fixture
async def turns(obedient, write):
    return (await evaluate(obedient, write(TURNS), baseline="old", by="Team")).sets["turn"]


def test_each_label_is_scored_on_the_rows_that_have_it(turns):
    accuracy = {label: counts(found.accuracy) for label, found in turns.labels.items()}
    assert accuracy == {"kind": (4, 5), "action_type": (1, 3), "reposted": (1, 1)}
    assert counts(turns.accuracy) == (4, 5)
    assert counts(turns.all_labels) == (3, 5)


def test_a_second_acceptable_value_lands_on_the_diagonal(turns):
    assert turns.labels["kind"].confusion == {
        "greeting": {"greeting": 1},
        "question": {"question": 1},
        "action": {"question": 1, "action": 2},
    }


def test_misses_name_each_wrong_label_and_a_wrong_main_answer_leads(turns):
    assert [(miss.id, miss.line, miss.text) for miss in turns.misses] == [("b", 2, "Q two"), ("c", 3, "F three")]
    assert turns.misses[0].model_dump()["wrong"] == {
        "kind": {"expected": ("action",), "got": "question"},
        "action_type": {"expected": ("general",), "got": None},
    }


def test_certainty_that_is_wrong_once_in_five_is_off_by_a_fifth(turns):
    assert (turns.settled.share, counts(turns.settled.precision)) == (1, (4, 5))
    assert turns.calibration.error == pytest.approx(0.2)
    assert turns.target.reached is None


def test_a_rule_is_right_when_all_that_it_stands_for_is(turns):
    rules = {rule.rule: (rule.stands_for, rule.hits, rule.precision.right) for rule in turns.rules}
    assert rules["says-fix"] == ("kind=action, action_type=fix_bug", 2, 1)
    assert rules["says-question"] == ("kind=question, reposted=false", 2, 1)
    assert rules["says-greeting"] == ("kind=greeting", 1, 1)


def test_the_baseline_is_compared_on_the_rows_that_it_answered(turns):
    kind = turns.baseline.labels["kind"]
    assert (counts(kind.ours), counts(kind.theirs), kind.only_ours, kind.only_theirs) == ((3, 4), (2, 4), 2, 1)
    assert (turns.baseline.unanswered, turns.baseline.unknown) == (1, 1)


def test_groups_count_their_sure_mistakes(turns):
    groups = [(g.value, g.rows, g.accuracy.right, g.all_labels.right, g.settled_wrong) for g in turns.groups]
    assert groups == [("(none)", 1, 1, 1, 0), ("x", 2, 1, 1, 1), ("y", 2, 2, 1, 0)]


async def test_a_baseline_may_answer_several_labels(obedient, write):
    row = {**TURNS[2], "old": {"kind": "action", "action_type": "general"}}
    labels = (await evaluate(obedient, write([row]), baseline="old")).sets["turn"].baseline.labels
    assert {label: (both.ours.right, both.theirs.right) for label, both in labels.items()} == {
        "kind": (1, 1),
        "action_type": (0, 1),
    }


@pytest.mark.parametrize(("text", "scored"), [("Q x", {"kind", "reposted"}), ("F x", {"kind", "action_type"})])
async def test_a_detail_of_another_acceptable_kind_is_not_scored(obedient, write, text, scored):
    expect = {"kind": ["question", "action"], "action_type": ["fix_bug"], "reposted": [False]}
    turns = (await evaluate(obedient, write([{"text": text, "expect": expect}]))).sets["turn"]
    assert (set(turns.labels), turns.misses) == (scored, ())


async def test_an_output_needs_both_its_shape_and_its_content_mode(write):
    pinned = {"text": "Give me 5 names for a cat", "shape": "checklist", "content_mode": True}
    expected = [
        {"shape": "checklist", "content_mode": True, "item_count": 5},
        {"shape": "checklist", "content_mode": False, "item_count": None},
        {"shape": "checklist"},
        {"time_horizon_days": [None]},
    ]
    outputs = (await evaluate(Router(), write([{**pinned, "expect": each} for each in expected]))).sets["output"]
    assert (outputs.rows, counts(outputs.accuracy), counts(outputs.offered)) == (4, (2, 3), (2, 3))
    assert {label: counts(found.accuracy) for label, found in outputs.labels.items()} == {
        "shape": (3, 3),
        "content_mode": (1, 2),
        "item_count": (1, 2),
        "time_horizon_days": (1, 1),
    }
    assert [counts(rule.precision) for rule in outputs.rules if rule.rule == "item-count"] == [(1, 2)]


async def test_a_wrong_answer_may_still_offer_the_right_reading(write):
    row = {"text": "Write an essay on bees", "shapes": ["document", "budget"]}
    rows = [{**row, "expect": {"shape": shape}} for shape in ("document", "budget", "tracker")]
    outputs = (await evaluate(Router(), write(rows))).sets["output"]
    assert (counts(outputs.accuracy), counts(outputs.offered)) == ((1, 3), (2, 3))


async def test_built_in_rules_are_scored_too(write):
    rows = [{"text": "can you add tests?", "kind": kind} for kind in ("action", "action", "question")]
    rules = (await evaluate(Router(), write(rows))).sets["turn"].rules
    assert {counts(rule.precision) for rule in rules if rule.stands_for == "kind=action"} == {(2, 3)}


@pytest.mark.parametrize("option", ["baseline", "by"])
async def test_a_field_that_no_row_has_is_an_error(obedient, write, option):
    with pytest.raises(InputError, match="no row has a field named 'olde'"):
        await evaluate(obedient, write(TURNS), **{option: "olde"})


async def test_a_report_round_trips_through_json(obedient, write):
    report = await evaluate(obedient, write(TURNS), baseline="old", by="team")
    assert Report.model_validate_json(report.model_dump_json()) == report


def held_out(name, count):
    return [json.loads(line) for line in (HELD_OUT / name).read_text(encoding="utf-8").splitlines()][::5][:count]


def by_hand(rows, threshold):
    """Each row's confidence, whether it is settled and whether it is right, from the router's own calls."""
    router, found = Router(gate=Gate(turn=threshold, output=threshold)), []
    for row in rows:
        if row["set"] == "turn":
            decision, main = router.triage_sync(row["text"], history=row.get("history"), page=row.get("page")), ["kind"]
        else:
            decision, main = router.classify_sync(row["text"]), ["shape", "content_mode"]
        right = all(getattr(decision, label) in row["expect"][label] for label in main)
        found.append((decision.confidence, decision.confident, right))
    return found


def settled_by_hand(rows, threshold):
    settled = [right for _, confident, right in by_hand(rows, threshold) if confident]
    return sum(settled), len(settled)


@pytest.fixture(params=["turns", "turns with a page", "prompts"])
def sample(request):
    page = {"page": "<h1>Shop</h1>"} if "page" in request.param else {}
    return [row | page for row in held_out(f"{request.param.split()[0]}.jsonl", 60)]


async def test_the_curve_moves_an_action_gate_that_the_caller_set(write):
    rows = write(held_out("turns.jsonl", 40))
    usual, strict = [(await evaluate(Router(gate=gate), rows)).sets["turn"] for gate in (Gate(), Gate(action=1))]
    assert (usual.action_threshold, strict.action_threshold) == (Gate().action, 1)
    assert strict.settled.share < usual.settled.share
    assert strict.curve == usual.curve


def test_the_two_costliest_errors_are_in_every_output(write, run, tmp_path):
    kinds = {
        "add a login button": ["question", "greeting|status", "action", "question|action"],
        "hello": ["question|action", "greeting|action", "greeting"],
    }
    rows = [{"text": text, "kind": kind} for text, each in kinds.items() for kind in each]
    file = write([*rows, {"text": "hello", "reposted": False}, {"text": "Write an essay", "shape": "document"}])
    sets = json.loads(run(file, "--json").stdout)["sets"]
    assert sets["turn"]["unwanted_work"] == {"errors": 2, "rows": 3, "share": 2 / 3}
    assert sets["turn"]["canned_replies"] == {"errors": 1, "rows": 4, "share": 0.25}
    assert sets["output"]["unwanted_work"] is sets["output"]["action_threshold"] is None
    for shown in (run(file, "--html", "r.html", ROUTER_GATE_ACTION="0.5").stdout, (tmp_path / "r.html").read_text()):
        for words in ("2/3 no-work messages start work", "1/4 requests get a canned reply", "0.5 for an action"):
            assert words in shown


async def test_a_row_may_be_messages(write):
    messages = [{"role": "model", "parts": [{"text": "Shall I fix it?"}]}, {"role": "user", "parts": [{"text": "yes"}]}]
    report = await evaluate(
        Router(), write([{"messages": each, "kind": "action"} for each in (messages, messages[:1])])
    )
    assert counts(report.sets["turn"].accuracy) == (1, 1)
    assert [(bad.line, "must end with the person's" in bad.reason) for bad in report.bad_rows] == [(2, True)]


async def test_every_point_of_the_curve_is_what_that_gate_gives(sample, write):
    (part,) = (await evaluate(Router(), write(sample))).sets.values()
    assert len(part.curve) > 5
    for point in part.curve:
        assert counts(point.precision) == settled_by_hand(sample, point.threshold)


async def test_no_gate_settles_more_at_the_precision_than_the_named_one(sample, write):
    (part,) = (await evaluate(Router(), write(sample), precision=0.9)).sets.values()
    right, settled = settled_by_hand(sample, part.target.reached.threshold)
    assert right / settled >= 0.9
    for hundredths in range(0, 101, 4):
        other_right, other = settled_by_hand(sample, hundredths / 100)
        assert other <= settled or other_right / other < 0.9


async def test_calibration_error_is_the_weighted_gap_of_ten_bins(sample, write):
    (part,) = (await evaluate(Router(gate=Gate(turn=0.8, output=0.8)), write(sample))).sets.values()
    gaps = [0.0] * 10
    for confidence, _, right in by_hand(sample, 0.8):
        gaps[sum(confidence >= tenth / 10 for tenth in range(1, 10))] += confidence - right
    assert part.calibration.error == pytest.approx(sum(map(abs, gaps)) / len(sample))
    assert counts(part.settled.precision) == settled_by_hand(sample, 0.8)


async def test_a_decision_that_is_unsure_at_any_gate_is_never_promised(obedient, write):
    rows = [{"text": "Q one", "kind": "question"}, {"text": " ", "kind": "question"}]
    turns = (await evaluate(obedient, write(rows), precision=0.5)).sets["turn"]
    assert (counts(turns.accuracy), turns.target.reached.share) == ((2, 2), 0.5)


@pytest.mark.parametrize(("rows", "assured"), [(51, False), (52, True)])
async def test_a_margin_needs_enough_rows(obedient, write, rows, assured):
    # With no mistake, Wilson's bound is n / (n + 1.645²), which passes 0.95 at n = 52.
    report = await evaluate(obedient, write([{"text": "Q x", "kind": "question"}] * rows), precision=0.95)
    assert (report.sets["turn"].target.assured is not None) is assured


async def test_watchers_see_each_row_once(write):
    seen = []
    await evaluate(Router(on_decision=seen.append), write(TURNS))
    assert len(seen) == len(TURNS)
