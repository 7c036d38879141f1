import pytest

from router import InputError, Router
from router.evaluation import evaluate
from router.turn.decision import TURN

ROWS = [
    {"set": "turn", "text": "F café", "expect": {"kind": ["question", "action"], "action_type": ["fix_bug"]}},
    {"set": "turn", "text": "Q two", "expect": {"kind": ["action"], "reposted": [True]}},
    {"set": "output", "text": "List 5 fruits", "expect": {"item_count": [4, 5], "time_horizon_days": [None]}},
]
LABELS = "kind,action_type,reposted,item_count,time_horizon_days"
CELLS = "F café,question|action,fix_bug,,,\nQ two,action,,true,,\nList 5 fruits,,,,4|5,null\n"


async def figures(router, path):
    report = await evaluate(router, path, misses=False)
    assert report.bad_rows == ()
    return report.sets


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        (f"text,{LABELS}\n{CELLS}", "utf-8"),
        (f"text,{LABELS}\n{CELLS}".replace(",", "\t").replace("\n", "\r\n"), "utf-16"),
        (f"text,{','.join('expect.' + label for label in LABELS.split(','))}\n{CELLS}", "utf-8-sig"),
        (
            "Our labels;;\n\nText;Kind;Action Type;Reposted;Item count;Time horizon days\n"
            "F café;Question, Action;Fix bug;;;\n;;;;;\nQ two; ACTION ;;WAHR;;\nList 5 fruits;;;;4.0|5.0;None\n",
            "cp1252",
        ),
        (
            f"text,{LABELS}\nF café,\"['question', 'action']\",['fix_bug'],,,\nQ two,action,,[True],,\n"
            'List 5 fruits,,,,"[4,5]",[None]\n',
            "utf-8",
        ),
    ],
    ids=["plain", "excel-unicode", "prefixed", "typed-by-hand", "pandas"],
)
async def test_a_table_scores_as_the_same_rows_in_json(obedient, write, content, encoding):
    assert await figures(obedient, write(content, "rows.csv", encoding)) == await figures(obedient, write(ROWS))


async def test_a_label_column_is_never_a_pin(write):
    report = await evaluate(Router(), write("text,shape\nWrite an essay on bees,tracker\n", "rows.csv"))
    assert report.sets["output"].accuracy.right == 0


async def test_beside_expected_columns_it_is_a_pin(write):
    table = "text,shape,expected shape\nWrite an essay on bees,tracker,tracker\nan unlabelled row,budget,\n"
    report = await evaluate(Router(), write(table, "rows.csv"))
    assert report.sets["output"].model_dump()["sources"] == {"pinned": {"right": 1, "rows": 1, "share": 1}}
    assert [problem.line for problem in report.bad_rows] == [3]


async def test_history_reaches_the_router(write):
    offer = [{"role": "assistant", "content": "Shall I add the tests?"}]
    rows = [{"text": "yes", "history": offer, "kind": "action"}, {"text": "yes", "kind": "greeting"}]
    assert (await evaluate(Router(), write(rows))).sets["turn"].accuracy.right == 2


async def test_a_row_with_both_kinds_of_label_is_scored_as_both(write):
    report = await evaluate(Router(), write([{"text": "Write an essay", "kind": "action", "shape": "document"}]))
    assert {name: part.rows for name, part in report.sets.items()} == {"turn": 1, "output": 1}


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ({"expect": {"kind": ["action", "qestion"]}}, "unknown expected kind 'qestion'; use one of: greeting, status"),
        ({"expect": {"kind": None}}, "unknown expected kind None"),
        ({"expect": {"kind": [["action"]]}}, "unknown expected kind ['action']"),
        ({"expect": {"knid": "action"}}, "cannot score the label 'knid'"),
        ({"set": "turn", "expect": {"shape": "budget"}}, "cannot score the label 'shape'"),
        ({"set": "chat", "expect": {"kind": "action"}}, "unknown set 'chat'; use turn or output"),
        ({"expect": {"item_count": True}}, "item_count True is not a whole number"),
        ({"expect": {"item_count": "1,000"}}, "item_count '1,000' is not a whole number"),
        ({"expect": {"content_mode": 2}}, "unknown expected content_mode 2"),
        ({"expect": "action"}, "expect must be an object"),
        ({"expect": {"kind": []}}, "no expected label"),
        ({"shape": "blob", "expect": {"intent": "learn"}}, "unknown shape 'blob'"),
        ({"text": 7, "expect": {"kind": "action"}}, "text must be a string"),
        ({"text": None, "expect": {"kind": "action"}}, 'has no "text"'),
    ],
)
async def test_a_bad_row_is_reported_by_line_and_the_others_are_scored(obedient, write, row, reason):
    report = await evaluate(obedient, write([ROWS[0], {"text": "x", **row}, ROWS[1]]))
    ((line, said),) = [(problem.line, problem.reason) for problem in report.bad_rows]
    assert line == 2
    assert reason in said
    assert {name: part.rows for name, part in report.sets.items()} == {"turn": 2}


async def test_a_file_with_nothing_to_score_says_why(write):
    with pytest.raises(InputError, match=r"(?s)no row to score.*line 2: no expected label.*taxonomy"):
        await evaluate(Router(), write("text,label\nmy card is lost,lost_card\n", "rows.csv"))


async def test_a_label_added_to_a_label_set_is_read_and_scored(obedient, write, monkeypatch):
    monkeypatch.setitem(TURN.labels, "tag", ("yes", "no", None))
    table = "text,tag,expect.tag\nQ a,yes,Yes\nQ b,,null\nQ c,,no|yes\nQ d,,maybe\n"
    report = await evaluate(obedient, write(table, "rows.csv"))
    assert report.sets["turn"].labels["tag"].confusion == {"yes": {"yes": 1}, "no": {"null": 1}, "null": {"null": 1}}
    assert report.bad_rows[0].reason == "unknown expected tag 'maybe'; use one of: yes, no, null"
