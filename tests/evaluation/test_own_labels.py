import json

import pytest

from router import Router, Taxonomy
from router.evaluation import evaluate
from router.testing import FakeLLM

EXAMPLES = {
    "refund": ["I want my money back", "refund my order", "give me a refund", "return this for my money"],
    "shipping": ["where is my parcel", "track my delivery", "the parcel is late", "when is the delivery"],
}
PATTERNS = {"refund": "^R ", "shipping": "^S "}


@pytest.fixture(scope="module")
def taxonomy():
    return Taxonomy.fit(EXAMPLES, patterns=PATTERNS, out_of_scope=["tell me a joke"])


def test_a_saved_taxonomy_is_scored_on_a_label_column(run, write, taxonomy, tmp_path):
    taxonomy.save(tmp_path / "shop.taxonomy")
    rows = "text,label,set\nR a,refund,test\nR b,Shipping,test\nS c,refund|shipping,test\ntell me a joke,none,test\n"
    result = run(write(rows + "S d,billing,test\n", "rows.csv"), "--taxonomy", "shop.taxonomy", "--json", "--html", "p")
    choices = json.loads(result.stdout)["sets"]["choice"]
    assert choices["labels"]["label"]["confusion"] == {
        "refund": {"refund": 1},
        "shipping": {"refund": 1, "shipping": 1},
        "null": {"null": 1},
    }
    assert [(rule["rule"], rule["hits"], rule["precision"]["right"]) for rule in choices["rules"]] == [
        ("refund", 2, 1),
        ("shipping", 1, 1),
    ]
    assert "line 6: unknown expected label 'billing'; use one of: refund, shipping, null" in result.stderr


async def test_fitting_again_with_a_threshold_gives_its_point_of_the_curve(write, taxonomy):
    texts = {"my money please": "refund", "late parcel": "shipping", "refund it": "shipping", "delivery": "shipping"}
    path = write([{"text": text, "expect": {"label": [label]}} for text, label in texts.items()])
    curve = (await evaluate(Router(), path, taxonomy=taxonomy)).sets["choice"].curve
    point = curve[len(curve) // 2]
    again = Taxonomy.fit(EXAMPLES, patterns=PATTERNS, out_of_scope=["tell me a joke"], threshold=point.threshold)
    assert (await evaluate(Router(), path, taxonomy=again)).sets["choice"].settled == point


async def test_the_llm_is_scored_on_a_taxonomy_too(write, taxonomy):
    path = write([{"text": "where is my parcel", "label": "shipping"}])
    report = await evaluate(Router(FakeLLM(label="refund")), path, taxonomy=taxonomy, escalate="always")
    assert (report.sets["choice"].llm.verdict, report.reliability) == ("worse", 0)


def test_many_labels_get_their_largest_confusions_in_place_of_a_matrix(run, write, tmp_path):
    patterns = {f"l{n}": f"^{n} " for n in range(20)}
    Taxonomy.fit(patterns=patterns).save(tmp_path / "many")
    rows = [{"text": f"{n} x", "label": f"l{n}"} for n in range(20)] + [{"text": "1 x", "label": "l2"}] * 3
    lines = [" ".join(line.split()) for line in run(write(rows), "--taxonomy", "many").stdout.splitlines()]
    assert lines[lines.index("Choices / Most often confused") + 3 :][:2] == ["l2 l1 3", ""]
