"""Rules on a goal or a to-do as people type it into a planner, where a verb stands in place of a result's name."""

from router.cascade.rules import Cue, CueTable, Hit
from router.output.request import Request
from router.output.word_lists import HOW, LAYOUT, PLAN, RESULTS
from router.text.clean import Message
from router.text.word_lists import Words

# Whatever follows one of these takes several steps.
UNDERTAKING = Words("""
    launch, migrate, renovate, remodel, refurbish, restore, roll out, construct, establish, found, relocate, redesign,
    rebuild, rebrand, revamp, overhaul, implement, install, automate, modernize, modernise, digitize, digitise, hire,
    recruit, scale, sell, move to, expand into, emigrate, downsize
""")
# These also start habits and make tables, so they need a thing to follow them.
BEGINNING = Words("build, develop, start, set up, convert, grow, publish, finish, host, own, open, move, ship, replace")
PURSUING = Words("""
    become, get, find, land, buy, win, raise, organize, organise, throw, complete, apply, adopt, produce, record,
    create, make, design, plan, run, improve, increase, reduce, turn, bring, prepare, deploy, upgrade
""")
ERRAND = Words("""
    buy, call, ring, phone, email, text, book, pay, renew, cancel, return, order, collect, pick, drop, send, post,
    print, fix, clean, wash, water, feed, get, charge, top, take, check, file, submit, sign, mow, walk, pack, tidy
""")
# An object with one of these words is some other result, a habit, a skill or a choice.
_NO_VENTURE = Words(
    Words(PLAN, RESULTS, LAYOUT) - Words("blog, course, conference, festival, campaign, plan, strategy, roadmap"),
    """training, database, board, view, scorecard, skills, vocabulary, daily, weekly, monthly, every, each, or, vs,
    between""",
)
_A_STRETCH = Words("plan, day, week, month, semester, year")
_ACTING = Words(UNDERTAKING, "start, grow, publish, host, own, open, move, ship, run, conduct, repair, learn")
_ONE = Words("a, an, my, our, the, your")
_FEWEST_ERRANDS, _LONGEST_ERRAND = 3, 7

GOALS = CueTable(
    Cue(
        "undertakes",
        rf"^(?:{UNDERTAKING} (?!(?:on|up|it|this|that|of|and|for)\b)|{BEGINNING} {_ONE} )"
        rf"(?!(?:\S+ ){{0,5}}{_NO_VENTURE}\b|(?:(?!(?:in|within|this|next) )\S+ ){{0,3}}{_A_STRETCH}\b)",
        needs=Words(UNDERTAKING, BEGINNING),
        shape="project",
        content_mode=False,
        decisive=True,
        hits=["build a shed", "open a second branch", "migrate to Postgres"],
        misses=["a routine to build muscle", "build a reading habit", "set up a sheet for invoices"],
    ),
    Cue(
        "pursues",
        rf"^(?:{HOW} )?(?:{Words(PURSUING, BEGINNING, UNDERTAKING)} (?:{_ONE}|NUM)|{UNDERTAKING}|become) "
        rf"(?!(?:\S+ ){{0,2}}{_NO_VENTURE}\b)",
        needs=Words(PURSUING, BEGINNING, UNDERTAKING),
        shape="project",
        content_mode=False,
        hits=["become a midwife", "how can I get a mortgage"],
        misses=["make a budget"],
    ),
)
"""For a request that names no result."""

ERRANDS = CueTable(
    Cue(
        "errands",
        rf"^{ERRAND} \w",
        shape="checklist",
        content_mode=False,
        decisive=True,
        hits=["return the drill, ring the school, order ink"],
        misses=["fix the roof, which leaks, before winter"],
    )
)


def acts_on_its_object(request: Request) -> bool:
    """Whether it is work to do, like "start a blog", rather than a text or a list to write."""
    words = request.order.words
    # With no polite word before it or article after it, the first word may be no verb: "launch ideas".
    return words[0] in _ACTING and (request.order is not request.clause or not _ONE.isdisjoint(words[1:2]))


def errands(message: Message) -> list[Hit]:
    """A hit if the message is several short orders in a row."""
    clauses = message.clauses
    if not clauses or clauses[0].words[0] not in ERRAND:
        return []
    # The last of a row may follow a bare "and".
    words = clauses[-1].words
    if joint := next((at for at in range(2, len(words) - 2) if words[at] == "and" and words[at + 1] in ERRAND), 0):
        clauses = [*clauses[:-1], clauses[-1].part(0, joint), clauses[-1].part(joint + 1)]
    if len(clauses) < _FEWEST_ERRANDS or any(len(clause.words) > _LONGEST_ERRAND or clause.asks for clause in clauses):
        return []
    hits = [hit for clause in clauses for hit in ERRANDS.scan(clause)]
    return hits[:1] if 2 * len(hits) > len(clauses) else []
