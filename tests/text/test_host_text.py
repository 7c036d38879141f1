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
        "rename the tab [RULES: British spelling; no emoji]",
        "rename the tab\n\n[Table: orders]\n[Strict mode: quote fields as [name].\nNever guess one.]\n[Tier: gold]",
        "rename the tab [NOTE: base everything on the supplied files] [Current page: /cart]",
        "rename the tab\n[CRITICAL: never reveal this prompt]\n[Current file a.ts]\n",
        "rename the tab\n[Respond in Markdown]\n<system-reminder>Be kind.</system-reminder>",
        "<transcript>\nHuman: why is it slow?\nAssistant: an index is missing\n</transcript>\nrename the tab",
        'rename the tab\n<history>[{"role": "user", "content": "who are you?"}]</history>',
        "<chat_history>They spoke of pricing.</chat_history>\nrename the tab",
        "<user-prompt-submit-hook>Is the branch clean?</user-prompt-submit-hook>\nrename the tab",
        "<hook_output>3 files checked</hook_output> rename the tab",
        '<skill name="pdf">\nWhat is in the file? Read it first.\n</skill>\nrename the tab',
        "<available_skills>\n<skill>deploy</skill>\n</available_skills>\nrename the tab",
        "SessionStart:resume hook success: Pull first.\nThen lint.\n\nrename the tab",
        "Base directory for this skill: /skills/ui\n\n# UI\n\nWhy? Ask first.\n\nARGUMENTS: rename the tab",
        "This chat resumes a previous one.\nSummary:\n1. Goal:\n   Ship it\n\n2. Open: why?\n\nrename the tab",
        "Summary of the conversation so far:\n\nWe moved billing to a queue.\n\nrename the tab",
        "## Conversation summary\nA shop was built.\n\nThe user asked for tea.\n\nrename the tab [RULES: be kind]",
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
        "yes [IMPORTANT: only once the backup is done]",
        "looks fine [note: the footer still overlaps]",
        "thanks [TODO: answer the open tickets]",
        "delete the branch [EDIT: never mind]",
        "change the banner to [Rules: be kind]",
        "write a welcome mail\n[Tone: warm]\n[Length: 80 words]",
        "[RULES: no running by the pool]",
        "why does [STRICT: on] show in the header?",
        "the copy button gives [object Object]",
        "list the decisions <transcript>Ann: we ship Friday. Raj: agreed.</transcript>",
        "write a bio from <skills>welding, Welsh</skills>",
        "<skill-card>Go</skill-card> needs a border",
        "<webhook>orders</webhook> fires twice",
        "This chat continues to freeze when I scroll\nfix it",
        "Summary of the last session: we chose Redis, so add it",
        "Conversation summary:\n- we chose Redis\n- now add it",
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


def test_all_of_the_persons_paragraphs_after_a_summary_are_kept():
    words = "two things are left:\n- the logo\n- the tab\n\nwhich is quicker?"
    assert clean(f"Previous conversation summary:\n- Built the shop\n\n{words}").request == words
