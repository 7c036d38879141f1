from pathlib import Path

import pytest

from router import ActionType, Router


def read_traps():
    traps = {}
    for line in Path(__file__).with_name("traps.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            rows = traps[line.strip("[]")] = []
        elif " | " in line and not line.startswith("#"):
            label, _, rest = line.replace("\\n", "\n").partition(" | ")
            text, _, said = rest.partition(" <<< ")
            rows.append((label, text, [{"role": "assistant", "content": said}]))
    return traps


TRAPS = read_traps()


@pytest.mark.parametrize("fault", TRAPS)
def test_a_kind_of_trap_is_read_rightly(fault):
    router, misses = Router(), []
    for label, text, history in TRAPS[fault]:
        turn = router.triage_sync(text, history=history)
        if ("repost" if turn.reposted else turn.action_type or turn.kind) != label:
            misses.append((text, turn.kind, turn.action_type, turn.confidence))
            kind = "action" if label in tuple(ActionType) else label.replace("repost", "question")
            assert turn.kind == kind or not turn.confident, text
    # Retraining may tip one borderline row, as long as its kind is not both sure and wrong.
    assert len(misses) <= 1, misses
