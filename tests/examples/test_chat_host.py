import subprocess
import sys
from pathlib import Path

import pytest

HOST = Path(__file__).parents[2] / "examples" / "chat_host.py"


@pytest.fixture
def chat(tmp_path):
    # With no gate the best guess stands, so only the switch makes the host ask.
    (tmp_path / ".env").write_text("ROUTER_GATE_TURN=0\n")

    def run(lines, *flags, seconds=0):
        command = [sys.executable, HOST, f"--work-seconds={seconds}", *flags]
        done = subprocess.run(
            command, input="\n".join(lines), capture_output=True, text=True, cwd=tmp_path, check=True, timeout=120
        )
        return done.stdout

    return run


def test_each_handling_has_its_own_path(chat):
    said = chat(["hello", "what is a closure?", "you ignored my earlier question", "add a login button"])
    assert said.replace("> ", "").splitlines() == [
        "Ready when you are.",
        "[one short model call, with no tools]",
        "[one model call over the 5 messages so far, reading no file again]",
        "I'm working on it. [the full tool loop: make_change]",
        "Finished.",
    ]


def test_the_switch_asks_before_work_and_only_then(chat):
    said = chat(["hello", "add a login button", "0"], "--always-ask")
    assert said.count("Which?") == 1
    assert said.index("Just answer, change nothing") < said.index("the full tool loop")


def test_nothing_is_changed_without_a_yes(chat):
    said = chat(["add a login button", "", "maybe", "9", "1"], "--always-ask")
    assert said.count("Which?") == 4
    assert "the full tool loop" not in said


def test_a_stop_cancels_running_and_waiting_work_and_a_question_does_not(chat):
    said = chat(["add a login button", "fix the footer", "what is a closure?", "stop", "stop"], seconds=600)
    assert said.replace("> ", "").splitlines()[2:] == [
        "[one short model call, with no tools]",
        "Stopped.",
        "Nothing is running.",
    ]


def test_a_stop_with_a_new_order_cancels_first_and_then_starts_that(chat):
    said = chat(["add a login button", "stop, add a logout button instead", "/cancel"], seconds=600)
    assert [line.split()[0] for line in said.replace("> ", "").splitlines()] == ["I'm", "Stopped.", "I'm", "Stopped."]


def test_a_stop_is_heard_while_the_host_asks_which(chat):
    said = chat(["add a login button", "0", "fix the footer", "stop"], "--always-ask", seconds=600)
    assert said.count("the full tool loop") == said.count("Stopped.") == 1
