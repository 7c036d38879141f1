import random

import pytest

from router.text.clean import clean
from router.text.language import readable
from router.text.word_lists import Words, first_words


def words(text):
    return " ".join(clean(text).whole.words)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It WON’T load？", "it won't load"),
        ("ｆｉｘ\u00a0it", "fix it"),
        ("fi\u200bx\x00it", "fix it"),
        ("pls dont, u r sooo slow", "please don't you are so slow"),
        ("waht now, udpate or contine", "what now update or continue"),
        ("a crate of tanks", "a crate of tanks"),
        ("open fix_all.sh, run() and --force", "open NAME NAME and NAME"),
        ("see https://example.com/how?why=1.", "see URL"),
        ("say “why not?” in `fix it` 3.5 times", "say QUOTE in CODE NUM times"),
        ('make it 5" wide not 6" wide', "make it NUM wide not NUM wide"),
        ("'cause the users' page is slow", "cause the users page is slow"),
        ('"add a button"', "add a button"),
        ("删掉它", "删 掉 它"),
    ],
)
def test_words_are_normalised(text, expected):
    assert words(text) == expected


def test_clauses_split_at_pauses_and_run_ons_and_drop_lead_ins():
    clauses = clean("ok so it broke and can you look, e.g. at v1.2? please fix it").clauses
    assert [clause.text for clause in clauses] == ["it broke", "can you look", "eg at NAME ?", "fix it"]
    assert [clause.sentence for clause in clauses] == [0, 0, 0, 1]


def test_a_lone_surrogate_is_replaced_in_place():
    assert clean("a\ud800b").original == "a\ufffdb"


def test_every_word_is_located_in_the_original():
    pieces = ["use a.md: ", "İß ", "’", "```\nx\n```", "\n", "KeyError: 1\n", "<system>s</system>", "😀", "word " * 200]
    generator = random.Random(5)
    for _ in range(150):
        message = clean("".join(generator.choices([*pieces, " marker "], k=10)))
        assert len(message.folded) == len(message.request)
        for token in message.whole.tokens:
            start, end = message.locate(*token.span())
            assert message.original[start:end] == message.request[token.start() : token.end()]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("restart the flux capacitor", True),
        ("@a.md @b.md restart 1 2 3", True),
        ("add the café to the list of places", True),
        ("el menu no se abre", False),
        ("перезапусти сервер", False),
        ("qwzx vbnm", False),
    ],
)
def test_only_english_is_readable(text, expected):
    assert readable(clean(text).whole.words, {"restart", "add", "list", "menu", "no"}) is expected


def test_a_word_list_is_a_set_and_a_pattern_with_its_longest_phrase_first():
    listed = Words("go,\n go  on", Words("stop"))
    assert listed == {"go", "go on", "stop"}
    assert f"{listed}" == "(?:go on|stop|go)"


def test_a_pattern_needs_words_only_if_a_plain_list_must_open_it():
    assert first_words(r"^(?:a problem|oops)\b") == {"a", "oops"}
    assert first_words(r"\b(?:a problem|oops)\b") == {"problem", "oops"}
    assert first_words(r"^(?:a|b)?c") == first_words(r"^(?:\w+|b)") == set()
