from pathlib import Path

import pytest

from router import ActionType, Router


def read_traps():
    """Each line of traps.txt. One that opens with "!" is a known miss."""
    fault = None
    for line in Path(__file__).with_name("traps.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            fault = line.strip("[]")
        elif " | " in line and not line.startswith("#"):
            label, _, rest = line.replace("\\n", "\n").partition(" | ")
            text, _, said = rest.partition(" <<< ")
            yield pytest.param(label.lstrip("!"), text, said, label.startswith("!"), id=f"{fault}: {text[:40]}")


@pytest.mark.parametrize(("label", "text", "said", "known_miss"), list(read_traps()))
def test_a_trap_is_read_rightly_or_is_a_known_miss(label, text, said, known_miss):
    turn = Router().triage_sync(text, history=[{"role": "assistant", "content": said}])
    found = "repost" if turn.reposted else turn.action_type or turn.kind
    assert (found != label) == known_miss, found
    # Not even a known miss may be sure of a wrong kind.
    kind = "action" if label in tuple(ActionType) else label.replace("repost", "question")
    assert turn.kind == kind or not turn.confident
