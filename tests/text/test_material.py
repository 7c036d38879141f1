import pytest

from router.text.clean import clean


@pytest.mark.parametrize(
    ("text", "request_"),
    [
        ("tidy this\n```js\n// why?\nlet a = 1\n```\nthanks", "tidy this\n[pasted code]\nthanks"),
        ("~~~\nKeyError: 'id'\n~~~", "[pasted error]"),
        ("```py\nraise ValueError(name)\n```", "[pasted code]"),
        ('Traceback (most recent call last):\n  File "a.py", line 2\n    go()\nOSError: full', "[pasted error]"),
        ("TypeError: x is null\n    at load (src/app.js:3:9)\nwhy?", "[pasted error]\nwhy?"),
        ("10:00:01 started\n10:00:02 ready\nnormal?", "[pasted log]\nnormal?"),
        ("$ make\nhint: the target is stale", "[pasted log]"),
        ("> delete everything\nis that wise", "[pasted quote]\nis that wise"),
        ("def total(rows):\n    return sum(rows)\nspeed it up", "[pasted code]\nspeed it up"),
    ],
)
def test_pasted_blocks_become_markers(text, request_):
    assert clean(text).request == request_


@pytest.mark.parametrize(
    ("text", "own"),
    [
        ("```\nx = load()\nwhy is this slow?", "why is this slow?"),
        ("KeyError: 'id' what does that mean", "what does that mean"),
        ("Error: no such table. Revert your migration", "Revert your migration"),
        ("TypeError: x is null when I press save", "when I press save"),
        ("def total(rows): what does it return", "what does it return"),
        ("const a = 1;\n  explain this", "explain this"),
        ("OSError: " + "x" * 300 + " can you sort it out " + "before lunch " * 30, "can you sort it out"),
    ],
)
def test_words_typed_beside_material_are_kept(text, own):
    message = clean(text)
    assert message.material
    assert own in message.request


@pytest.mark.parametrize(
    "text",
    [
        "at the top add a link (blue)",
        "at 10:30",
        "Warning: don't touch the config",
        "hint: it's in the parser",
        "[urgent] set the limit to 30",
        "$ signs are missing from the prices",
        "rename load() to fetch();",
        "set retries=5;",
        "let users pick a size = small or large",
        "Failed to compile after your change, undo it",
        "2030-01-02 10:00 is the wrong default",
        "error handling is missing here",
    ],
)
def test_words_that_only_look_like_material_are_kept(text):
    assert clean(text).request == text


def test_a_question_inside_an_errors_quotation_stays_material():
    assert clean('Error: no page named "help. how do i log in"').request == "[pasted error]"


def test_a_line_of_json_is_material_unless_the_person_goes_on_typing():
    assert clean('{"op": "delete all"}\nis this valid').request == "[pasted code]\nis this valid"
    assert clean('{"op": "delete all"} make it yaml').material == []


def test_a_terminals_colour_codes_do_not_stick_to_words():
    assert clean("\x1b[31mcan you add tests\x1b[0m").whole.words == ["can", "you", "add", "tests"]
