import json
import subprocess
import sys

import pytest

from router import Output, Router
from tests.support.terminal import at_a_terminal, printed, run

BLOGS = "Write 10 blogs for my site"
needs_a_pty = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals")


def reading(number):
    return Router().classify_sync(BLOGS).proposal().confirm(number)


@needs_a_pty
def test_the_person_picks_at_a_terminal_and_is_asked_again_after_a_slip():
    with at_a_terminal("classify", BLOGS, "--ask", "--json", stdout=subprocess.PIPE) as (process, screen):
        screen.wait_for("Pick 0 to")
        screen.type("9\n")
        screen.wait_for("not one of the numbers")
        screen.type("1\n")
        assert Output.model_validate_json(process.communicate(timeout=60)[0]) == reading(1)
    assert Router().classify_sync(BLOGS).proposal().event()["data"]["alternatives"][0]["label"] in screen.shown.decode()


@needs_a_pty
def test_the_keyboard_is_read_when_standard_input_holds_the_text():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with at_a_terminal("classify", "-", "--ask", "--json", **pipes) as (process, screen):
        process.stdin.write(BLOGS.encode())
        process.stdin.close()
        screen.wait_for("Pick 0 to")
        screen.type("2\n")
        assert json.load(process.stdout)["shape"] == reading(2).shape


@needs_a_pty
def test_ctrl_c_at_the_question_gives_no_traceback():
    with at_a_terminal("classify", BLOGS, "--ask") as (process, screen):
        screen.wait_for("Pick 0 to")
        screen.type("\x03")
        assert process.wait(60) == 130


def test_enter_takes_the_proposed_reading():
    assert Output.model_validate(printed("classify", BLOGS, "--ask", stdin="\n")) == reading(0)


def test_a_shape_that_is_not_offered_can_be_typed_if_the_engine_makes_it():
    result = run(
        "classify", BLOGS, "--ask", "--json", "--shapes", "checklist,project,calendar,budget", stdin="tracker\nBudget\n"
    )
    assert "Or type another shape: budget\n" in result.stderr
    assert "not one of the numbers or shapes" in result.stderr
    assert json.loads(result.stdout)["shape"] == "budget"


def test_route_asks_about_the_turn_and_then_the_output():
    route = printed("route", BLOGS, "--ask", stdin="0\n1\n")
    assert (route["turn"]["source"], route["needs_confirmation"]) == ("user", False)
    assert Output.model_validate(route["output"]) == reading(1)


def test_nothing_is_asked_that_needs_no_confirmation():
    assert printed("route", "hello", "--ask")["turn"]["source"] != "user"
    assert printed("classify", BLOGS, "--output-as", "list", "--ask", "--ask-policy", "unsure")["source"] == "pinned"


def test_no_answer_is_not_taken_for_a_yes():
    result = run("classify", BLOGS, "--ask", stdin="")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "got no answer" in result.stderr
