import subprocess
import sys
from pathlib import Path

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "accuracy.py"


def test_it_runs_without_its_peers_and_prints_no_text(write):
    rows = [{"text": "can you add a zanzibar test?", "kind": kind} for kind in ("action",) * 3 + ("status",)]
    rows.append({"text": "Write an essay on zanzibar", "shape": "document"})
    done = subprocess.run(
        [sys.executable, "-X", "utf8", SCRIPT, "--no-peers", write(rows)], capture_output=True, encoding="utf-8"
    )
    lines = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert done.returncode == 0, done.stderr
    assert "| kind (4 labelled) | 75.0% | 75.0% |" in lines
    assert "| shape (1 labelled) | 100.0% | 100.0% |" in lines
    assert "zanzibar" not in done.stdout + done.stderr
