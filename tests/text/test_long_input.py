"""Work that grew with the square of these inputs would not finish, so they need no clock."""

import pytest

from router import InputError, Router, Rule, Taxonomy
from router.text.clean import HEAD, TAIL, clean

LIMIT = 1_000_000
RUNS = ["(", "[", '"', "'a ", "`", "```\n", "<a>", "<system>", "\n", " ", "7", "7.", "use a.md: ", "[a: b] ", "fix "]


@pytest.mark.parametrize(
    "unit", [*RUNS, "a/", "Error: ", "=" * 200 + "\n", "@:" * 100 + "\n"], ids=lambda u: repr(u[:9])
)
def test_a_run_as_long_as_the_limit_is_read_within_bounds(unit):
    message = clean((unit * (LIMIT // len(unit) + 1))[:LIMIT])
    assert len(message.request) <= HEAD + TAIL + 2


def test_text_over_the_limit_is_refused():
    with pytest.raises(InputError, match="1,000,001 characters"):
        clean("a" * (LIMIT + 1))


PASTES = {
    "log": "2030-01-02 10:00:00 INFO update queued, please wait\n" * 4000,
    "fence": "```\n" + "why = remove(what)\n" * 9000 + "```\n",
    "json": '{"id": 1, "note": "delete it"}, ' * 6000 + "\n",
    "table": "north 12 40 18\n" * 9000,
}


@pytest.mark.parametrize("paste", PASTES)
@pytest.mark.parametrize(("words", "kind"), [("what is this?", "question"), ("turn this into a csv file", "action")])
def test_a_request_beside_a_huge_paste_decides(paste, words, kind):
    for text in (f"{words}\n{PASTES[paste]}", f"{PASTES[paste]}{words}"):
        turn = Router().triage_sync(text)
        assert turn.kind == kind
        assert all(text[hit.start : hit.end] == hit.text for hit in turn.evidence)
        assert any(hit.text and hit.text in words for hit in turn.evidence)


def test_a_request_between_two_huge_pastes_is_kept():
    assert clean(f"{PASTES['log']}which is older?\n{PASTES['fence']}").request == (
        "[pasted log]\nwhich is older?\n[pasted code]"
    )


@pytest.mark.parametrize(
    "opening", ["ok ", "Stop hook feedback:", "Chat summary:\n", "Base directory for this skill: "]
)
@pytest.mark.parametrize("unit", ["[A b: c]", "[[]", "\n ", " ", "<history></history>"])
def test_a_long_run_after_what_opens_host_text_is_read_within_bounds(opening, unit):
    assert len(clean(opening + unit * (LIMIT // 5 // len(unit))).request) <= HEAD + TAIL + 2


FILLER = "we talked it over for a while and "
BEFORE, AFTER = FILLER * 600, FILLER * 900 + "that was all"


def matches(pattern, text):
    """The evidence of a rule, which a taxonomy's pattern must agree with."""
    router = Router(rules=[Rule("mine", pattern, kind="action", shape="budget")])
    taxonomy = Taxonomy.fit({"mine": ["one thing"], "other": ["something else"]}, patterns={"mine": pattern})
    decisions = router.triage_sync(text), router.classify_sync(text), router.choose_sync(taxonomy, text)
    first, *others = ([(e.start, e.text) for e in each.evidence if e.rule == "mine"] for each in decisions)
    assert others == [first, first]
    return first


@pytest.mark.parametrize("typed", ["RMA-42", "RMA‑42"])
def test_a_callers_pattern_reads_the_middle_of_a_long_message(typed):
    text = f"<system>RMA-1</system>\n{BEFORE}\n```\nRMA-2\n```\n{BEFORE}{typed} {AFTER}"
    assert matches(r"\bRMA-\d+", text) == [(text.index(typed), typed)]


@pytest.mark.parametrize(
    "pattern", [r"^(?!so ).", r"[^l]$", r"(?m)^[^s]", r"^(?!.*all).", r"\b[lk]", r"while(?!.*all)"]
)
def test_an_anchored_pattern_does_not_match_where_a_long_message_is_cut(pattern):
    assert matches(pattern, f"so {BEFORE}{AFTER}") == []


@pytest.mark.parametrize("pattern", [r"^so .*all$", r"talked.*was all", r"all$"])
def test_a_pattern_may_reach_the_end_of_a_long_message(pattern):
    assert matches(pattern, f"so {BEFORE}{AFTER}")


def test_a_taxonomys_pattern_reads_all_of_a_paste_that_is_the_whole_request():
    taxonomy = Taxonomy.fit({"disk": ["no room"], "other": ["something else"]}, patterns={"disk": "ENOSPC"})
    text = f"{PASTES['log']}Error: ENOSPC\n{PASTES['log']}"
    assert [hit.start for hit in Router().choose_sync(taxonomy, text).evidence] == [text.index("ENOSPC")]
