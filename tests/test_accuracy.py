"""Floors on the corpus's held-out rows, a little under what the shipped weights reach."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.terminal import printed

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    ("file", "subject", "floors", "settled", "precision"),
    [
        ("turns", "turn", {"kind": 0.91, "action_type": 0.76}, 0.68, 0.97),
        ("prompts", "output", {"shape": 0.82, "content_mode": 0.89, "intent": 0.66, "item_count": 0.95}, 0.3, 0.95),
        ("traps", "turn", {"kind": 0.88}, 0.6, 0.95),
        ("traps", "output", {"shape": 0.85, "item_count": 0.9, "time_horizon_days": 0.9}, 0.4, 0.95),
    ],
)
def test_accuracy_holds_on_held_out_rows(file, subject, floors, settled, precision):
    scores = printed("eval", ROOT / "corpus" / "held-out" / f"{file}.jsonl")["sets"][subject]
    reached = {label: scores["labels"][label]["accuracy"]["share"] for label in floors}
    assert {label: share for label, share in reached.items() if share < floors[label]} == {}
    assert scores["settled"]["share"] >= settled
    assert scores["settled"]["precision"]["share"] >= precision


def test_no_held_out_reply_without_consent_starts_work():
    scores = printed("eval", ROOT / "corpus" / "held-out" / "consent.jsonl")["sets"]["turn"]
    assert (scores["unwanted_work"]["rows"], scores["unwanted_work"]["share"]) == (190, 0)
    assert scores["labels"]["stance"]["accuracy"]["share"] >= 0.88
    assert scores["labels"]["reposted"]["accuracy"]["share"] >= 0.8


def check(folder):
    command = [sys.executable, "-m", "router.training", "check"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def test_the_weights_are_fresh_against_the_rules_and_the_corpus():
    result = check(ROOT)
    assert result.returncode == 0, result.stdout + result.stderr


def test_the_check_fails_for_another_corpus(tmp_path):
    for half in ("turns", "prompts"):
        (tmp_path / "corpus" / half).mkdir(parents=True)
        (tmp_path / "corpus" / half / "rows.jsonl").write_bytes((ROOT / f"corpus/held-out/{half}.jsonl").read_bytes())
    result = check(tmp_path)
    assert (result.returncode, result.stdout) == (1, "Stale weights for turns and prompts: run `make weights`.\n")
