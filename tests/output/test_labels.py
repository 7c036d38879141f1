"""Labels are data: these tests edit the built-in records, and nothing else, in a copy of the package."""

import ast
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from router import Complexity, Intent, Shape
from router.output.labels import COMPLEXITIES, INTENTS, SHAPES

ROOT = Path(__file__).parents[2]
SOURCE = (ROOT / "router" / "output" / "labels.py").read_text("utf-8")

DECIDE = """
import json, sys
from router import Router
from router.testing import FakeLLM

for text, arguments, answer in json.load(sys.stdin):
    output = Router(llm=answer and FakeLLM(**answer)).classify_sync(text, **arguments)
    print(json.dumps(output.proposal().event()["data"]))
"""


@pytest.fixture
def decide(tmp_path):
    for folder in ("router", "prompts"):
        shutil.copytree(ROOT / folder, tmp_path / folder)

    def proposals(catalog, calls):
        (tmp_path / "router" / "output" / "labels.py").write_text(catalog, "utf-8")
        environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
        printed = subprocess.check_output(
            [sys.executable, "-c", DECIDE], input=json.dumps(calls), cwd=tmp_path, env=environment, text=True
        )
        return [json.loads(line) for line in printed.splitlines()]

    return proposals


def in_reverse(source):
    """The catalog with every enum's members and every table's records in the opposite order."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Dict):
            node.keys.reverse()
            node.values.reverse()
        elif isinstance(node, ast.ClassDef) and ast.unparse(node.bases[0]) == "StrEnum":
            members = [line for line in node.body if isinstance(line, ast.Assign)]
            node.body[1 : 1 + len(members)] = reversed(members)
    return ast.unparse(tree)


def test_every_label_has_a_record():
    assert (set(SHAPES), set(INTENTS)) == (set(Shape), set(Intent))
    assert set(COMPLEXITIES) == set(Complexity)


def test_no_word_is_claimed_twice():
    names = [name for record in SHAPES.values() for name in (*record.names, *record.loose_names)]
    domains = [word for record in INTENTS.values() for word in record.names]
    assert (len(set(names)), len(set(domains))) == (len(names), len(domains))


def test_the_order_of_members_and_records_changes_no_decision(decide):
    rows = (ROOT / "corpus" / "held-out" / "prompts.jsonl").read_text("utf-8").splitlines()
    texts = [json.loads(row)["text"] for row in rows[:200]]
    texts += ["", "zxqv", "a posting schedule", "no plan, no budget and no list: a week in Crete"]
    calls = [(text, {}, None) for text in texts]
    for shapes in (["itinerary", "calendar"], ["tracker", "document", "budget"]):
        for answer in (None, {"intent": "research", "shape": "routine", "content_mode": True}):
            calls.append(("something for the spring", {"intent": "research", "shapes": shapes}, answer))
    assert decide(in_reverse(SOURCE), calls) == decide(SOURCE, calls)
