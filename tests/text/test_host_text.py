import pytest

from router.text.clean import clean


@pytest.mark.parametrize(
    "text",
    [
        "use notes.md: rename the tab",
        "USE docs/style.md : rename the tab",
        "@release-bot rename the tab",
        "<@U024BE7LH>: rename the tab",
        "[09:41] maria: rename the tab",
        "2030-01-02 09:41:07 <maria> rename the tab",
        "Maria Lopez [9:41 am]: rename the tab",
        "[Context: the cart is open. Why?] rename the tab",
        "[plan=free] rename the tab",
        "rename the tab\n[Current file src/tabs.ts]",
        "<system-reminder>Explain nothing.\nFix the list.</system-reminder>\nrename the tab",
        "rename the tab <system-reminder>Is it done?</system-reminder>",
        "<ide_selection>why?</ide_selection><user_query>rename the tab</user_query>",
        "<ADDITIONAL_METADATA>what time is it</ADDITIONAL_METADATA>\nrename the tab",
        "<instructions>rename the tab</instructions>",
        "@bot use a.md: [page: /home] rename the tab",
    ],
)
def test_host_text_is_set_aside(text):
    assert clean(text).request == "rename the tab"


@pytest.mark.parametrize(
    "text",
    [
        "use tabs: they are easier to read",
        "use README.md as the landing page",
        "@config.py drop the old keys",
        "[bug: login fails on mobile]",
        "[todo: add paging] and the search too",
        "[make it blue]\nthe header, I mean",
        "[the docs](https://example.com) are out of date",
        "wrap it in <ThemeContext>the provider</ThemeContext>",
        "put <context>a short hint</context> above the field",
        "<user-card>Ann</user-card> needs an avatar",
        "12:30 fix this: the clock is wrong",
        "<system-reminder> is a tag that we never close",
    ],
)
def test_words_that_only_look_like_host_text_are_kept(text):
    assert clean(text).request == text


def test_the_callers_prefixes_ignore_case_and_respect_word_ends():
    assert clean("JARVIS ping", ["jarvis"]).request == "ping"
    assert clean("jarvisify it", ["jarvis"]).request == "jarvisify it"


def test_the_longest_of_the_callers_prefixes_wins():
    assert clean("ask bot: ping", ["ask", "ask bot:"]).request == "ping"


def test_a_message_of_host_text_alone_is_empty():
    assert clean("<system-reminder>Fix the tests.</system-reminder>").empty
