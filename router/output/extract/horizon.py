"""The span of time that the result is to cover. The first rule that fits a stretch decides whether it is that."""

import re
from collections.abc import Iterator, Mapping, Sequence

from router.output.extract.context import Candidate, Context, Quantity, Strength, judge, strongest
from router.output.labels import Shape
from router.output.request import Request
from router.output.word_lists import PLAN
from router.text.clauses import Clause
from router.text.clean import Message
from router.text.numbers import NUMBER_WORDS, Number, numbers
from router.text.word_lists import Words

MONEY = Words("budget, spend, spending, expenses, costs, cost, pay, income, bills, finances, allowance")
PERIOD = Words("day, week, wk, fortnight, month, quarter, year")
CYCLE = Words("weekly, monthly, quarterly, yearly, annual")
TERMS = Words("""
    old, olds, ago, late, early, overdue, behind, notice, warranty, guarantee, contract, lease, mortgage, loan,
    anniversary, reunion, experience, of experience, of age, pregnant, postpartum, in a row,
    trial, free trial, delay, refund, return, younger, older, veteran, earlier, fixed, away, leave, baby
""")
# These also describe a plan: "a 6-week running plan".
LOOSE_TERMS = Words("sober, clean, running, shift, shifts")
PAST = Words("""
    been, spent, was, were, had, lost, took, worked, lived, waited, taught, studied, tried, relied, married, haven't,
    hasn't, stopped, started, played, served, ran, delayed, have run, have done, has run, used, takes
""")
POINT = Words("""
    due, starts, start, starting, begins, arrives, coming, opens, closes, expires, leaves, leaving, happens, is,
    are, out, until, by, since, from, of the
""")
TIME_OF_DAY = Words("""
    today, tomorrow, hourly, hour, timings, times, slots, timetable, timeline, agenda, schedule, itinerary, morning
""")

_ADJECTIVES = r"(?:- )?(?:(?!(?:of|for|in|on|to|and|with|the|a|at|by) )\S+ ){0,3}?"
_ROUGHLY = r"(?:(?:about|around|roughly|just|only|under|less than|at least|the|a|an|next|first|coming|my|our) )*"

_NEVER = (
    Context(
        "age-or-term",
        Strength.NEVER,
        ["gifts for a 9 year old", "give 60 days notice"],
        after=rf"(?:- )?(?:{TERMS} |{LOOSE_TERMS} (?!(?:\w+ )?{PLAN} ))",
    ),
    Context(
        "past",
        Strength.NEVER,
        ["sales over the last 6 months", "tired after 3 weeks"],
        "(?:the last|past|after|previous|my last|our last|^last) ",
    ),
    Context(
        "history",
        Strength.NEVER,
        ["I've been a nurse for nine years"],
        rf"{PAST} (?:(?!(?:plan|need|want|give|given|granted|handed|asked|told|going|planning|thinking|to) )\S+ )*",
    ),
)

DUE_IN = Context("deadline", Strength.FAINT, ["the report is due in 3 days"], "(?:due|expires|expiring) (?:in|within) ")
_COUNTED = (
    *_NEVER,
    Context(
        "frequency",
        Strength.NEVER,
        ["I can train 3 days a week", "a 4 day week"],
        after=rf"(?:(?:a|per|each|every|in a|of the|school|work|working) )?(?:- )?{PERIOD} |weekly |on \w+ off ",
    ),
    Context(
        "interval",
        Strength.NEVER,
        ["water them every 3 days", "the baby is 6 months"],
        r"every |aged? |(?:baby|son|daughter|puppy) is |(?:i am|i'm|my (?:mother|father)) ",
    ),
    Context(
        "term-of-a-deal",
        Strength.NEVER,
        ["our 20 year high school reunion"],
        after=rf"{_ADJECTIVES}(?:reunion|anniversary|contract|mortgage|warranty|lease) ",
    ),
    Context("nights-and-days", Strength.NEVER, ["Goa, 3 nights 4 days"], after="(?:and )?NUM days "),
    Context("day-trips", Strength.NEVER, ["seven day trips from Bologna"], after="trips "),
    Context(
        "length-of-plan",
        Strength.STRONG,
        ["a 5-day trip to Japan", "15 days Europe plan"],
        after=rf"(?:- )?(?:long )?{_ADJECTIVES}{PLAN} ",
    ),
    Context(
        "run-up",
        Strength.FAIR,
        ["posts for the two weeks before launch", "we have 3 days before the wedding"],
        "(?:the|have|got) ",
        "before ",
    ),
    Context("time-left", Strength.WEAK, ["drills for six weeks before the final"], "(?:for|and|starting) ", "before "),
    Context("offset", Strength.NEVER, ["what to eat 2 days before a race"], after="(?:before|after|prior|into) "),
    DUE_IN,
)
_WITHIN = Words("in, over, within, across, next, first, spanning, covering, lasting, spend, spending")
COUNTED_RULES = (
    *_COUNTED,
    Context(
        "stretch",
        Strength.STRONG,
        ["Learn Spanish in 3 months", "posts for the next two weeks"],
        rf"(?:{_WITHIN}|for) {_ROUGHLY}",
    ),
    Context("stated", Strength.FAIR, ["12 days in Portugal by train", "we have ten days"]),
)
"""For a number with a unit."""

YEARS_RULES = (
    *_COUNTED,
    Context("years-ahead", Strength.STRONG, ["retire in 12 years"], rf"(?:{_WITHIN}|{PLAN} for) {_ROUGHLY}"),
    Context("years-left", Strength.FAIR, ["debt free two years from now"], after="from now |to "),
    Context("years-mentioned", Strength.FAINT, ["she drove a tram for 25 years"]),
)
"""For several years, which are more often someone's past than a plan's length."""

_UNREAD = Context("unread-number", Strength.NEVER, ["a $50 day pass"], "NUM ")

SINGLE_RULES = (
    Context("break", Strength.WEAK, ["a weekend away from Leeds"], after="away (?:from|in|to) |break "),
    *_NEVER,
    _UNREAD,
    Context(
        "how-often", Strength.NEVER, ["a routine for 4 days per week"], r"(?:days|times|hours|nights|\dx) (?:a|per) "
    ),
    Context(
        "money-per-period",
        Strength.WEAK,
        ["I take home 2,900 a month, how do I divide it?"],
        r"(?:NUM|\d+k) (?:dollars |euros |pounds |rupees )?(?:a|per) ",
    ),
    Context("kind-of-person", Strength.NEVER, ["tips for first year students"], after="students |teachers |round "),
    Context(
        "length",
        Strength.FAIR,
        ["a week-long trip", "a month's worth of posts"],
        after="(?:- )?(?:long|worth) ",
    ),
    Context(
        "step", Strength.NEVER, ["go month by month", "year 3 spellings"], after=rf"(?:- )?(?:by {PERIOD} |end |NUM )"
    ),
    Context("gone", Strength.NEVER, ["a recap of last year"], "last "),
    Context("part-of-longer", Strength.NEVER, ["a book for each month of the year"], "(?:each|every) ", "of "),
    Context("time-left", Strength.WEAK, ["we have a week before the move"], "(?:have|got) a |in the ", "before "),
    Context("offset", Strength.NEVER, ["what to do the week before an exam"], after="(?:before|after|prior) "),
    Context(
        "stretch",
        Strength.FAIR,
        ["a calendar for the next month", "plan a weekend in Vienna", "a week of dinners"],
        r"(?:^|(?:in|over|for|within|across|through|plan|out|spend|spending|have|me|us|write|create|make"
        r"|(?<=month )of|(?<=week )of) )"
        r"(?:an?|the|my|our|this|next) "
        r"(?:(?:next|coming|upcoming|whole|entire|full|first|long|school|fiscal|work|typical|standard) )*",
    ),
    Context(
        "filled",
        Strength.WEAK,
        ["vegan week of eating", "teacher appreciation week posts"],
        after=rf"of |in |{_ADJECTIVES}(?:{PLAN}|dinners|costs) ",
    ),
    Context("date", Strength.NEVER, ["the new director starts next week"], rf"{POINT} (?:next |this |the )?|by "),
    Context(
        "recurring-plan",
        Strength.FAINT,
        ["a routine I can do every week", "what it costs per month"],
        "(?:each|every|per|a) ",
        given=Words(PLAN, MONEY),
    ),
    Context("rate", Strength.NEVER, ["we ship 300 orders a week"], r"(?:each|every|per|\w+s a|NUM a|once a|twice a) "),
    Context(
        "named",
        Strength.FAINT,
        ["hire 8 engineers this quarter", "coverage all week"],
        "(?:this|next|all|whole|full|entire|first|coming|my|our|a|school|fiscal|awareness|for) ",
    ),
)
"""For a week, weekend, month, quarter or year with no number."""

DAY_RULES = (
    _UNREAD,
    Context("daily-rate", Strength.NEVER, ["clean one room a day"], r"(?:each|every|per|by|(?:\w+s|room|NUM|hour) a) "),
    Context("other-day", Strength.NEVER, ["the day before my exam"], after="(?:- )?(?:by|to|before|after|NUM) "),
    Context(
        "a-day-out",
        Strength.WEAK,
        ["spend a day in Delhi", "plan my day"],
        r"(?:^|(?:spend|plan|out|for|have|me|organize|organise|schedule|structure) )(?:a|my|our) (?:\w+ )?",
    ),
    Context("day-plan", Strength.FAINT, ["wedding day timeline"], after="(?:trip|plan|schedule|timeline|itinerary) "),
    Context("timed-day", Strength.FAINT, ["sports day, races with timings"], given=TIME_OF_DAY),
)
"""For "day" with no number."""

_SEVERAL_CYCLES = (
    Context("first-of-cycles", Strength.NEVER, ["weekly and monthly checks"], after=rf"(?:and )?{CYCLE} "),
    Context("last-of-cycles", Strength.NEVER, ["weekly and monthly checks"], rf"{CYCLE} (?:and )?"),
)
CYCLE_RULES = (
    *_SEVERAL_CYCLES,
    Context(
        "stated-amount",
        Strength.NEVER,
        ["Soup ideas, as my weekly food budget is tiny"],
        "(?:my|our) ",
        rf"{_ADJECTIVES}{MONEY} (?:is|are) ",
    ),
    Context(
        "cycle-of-plan",
        Strength.WEAK,
        ["a weekly lunch menu", "annual budget for a shelter"],
        after=rf"{_ADJECTIVES}(?!conference|workshop|festival|retreat|agenda|trip)(?:{PLAN}|{MONEY}) ",
    ),
    Context(
        "cycle-as-heading",
        Strength.FAINT,
        ["weekly front desk cover"],
        "^(?:an? )?",
        rf"(?!{_ADJECTIVES}(?:meeting|newsletter|report|review|update|session|email|call)s? )",
    ),
)
"""For "weekly", "monthly" and the like."""

QUARTER_RULES = (
    Context("quarter-of-plan", Strength.WEAK, ["my Q1 acquisition strategy"], after=rf"{_ADJECTIVES}{PLAN} "),
    Context("plan-for-quarter", Strength.WEAK, ["a roadmap for Q2"], "(?:for|in|over|across) |^"),
)
"""For "Q1" to "Q4", "H1" and "H2"."""

HOUR_RULES = (
    Context(
        "hours-of-plan",
        Strength.FAIR,
        ["a 48 hour game jam timetable", "72 hours in Rome"],
        r"^(?:an? )?|(?:a|plan|spend|have|got|for|me) ",
        rf"in |{_ADJECTIVES}(?:{PLAN}|layover|hackathon) ",
    ),
)
"""For 24 hours or more, which are seldom meant as days."""

WEEKDAY_RULES = (
    Context("opening-hours", Strength.NEVER, ["we are open Monday to Friday"], "(?:open|work|works|closed) (?:from )?"),
    Context("weekday-range", Strength.WEAK, ["lunches Monday to Friday"]),
)
"""For a range of weekdays."""

OWN_PERIOD_RULES = (
    *_SEVERAL_CYCLES,
    Context("how-often", Strength.NEVER, ["swim twice a week"], r"(?:times|\dx|(?:once|twice|\w+s|\dx) (?:a|per|in)) "),
    Context("adverb", Strength.NEVER, ["descale the kettle weekly"], after="$", given=CYCLE),
    Context("other", Strength.NEVER, ["a half day class"], rf"(?:half|last|NUM|after|to|{POINT}) (?<!the )(?:in )?"),
    Context("point", Strength.NEVER, ["month end close"], after="(?:- )?(?:end|before|after|NUM|is|to|through|by) "),
    Context("own-period", Strength.FAINT, ["stocktake day, who counts what and when"]),
)
"""For the period that a shape usually covers, in a prompt that states no other span."""

EXTENSION = Context(
    "extension",
    Strength.STRONG,
    ["add two days", "extend it by a week", "add another month"],
    r"(?:add|plus|(?:extend|lengthen) (?:\w+ ){0,2}by|another|an extra) (?:(?:an?|another|an extra) )?",
    r"(?!(?:- )?(?:trip|NUM) )",
)
REVISED_SPAN_RULES = (
    EXTENSION,
    Context(
        "only-a-part",
        Strength.FAIR,
        ["just the first week"],
        "(?:^|only |just )the (?:first|next) ",
        "$|for now |only ",
    ),
    Context(
        "a-part",
        Strength.NEVER,
        ["make the first week easier", "spend 2 days in Kyoto", "leave one day free"],
        "(?:first|second|third|final|last|spend|spending|leave|keep|include|with|each|every) (?:an? |the )?",
    ),
    Context(
        "new-length",
        Strength.FAIR,
        ["make it a month", "the whole year"],
        "(?:it|that|to|do|about) an? |(?:whole|full|entire) ",
    ),
)
"""Tried before the others on a message that revises a result. Its span may be added to the whole, or be a part."""

MAX_DAYS = 100 * 365
_PERIODS = {"weekend": 2, "week": 7, "fortnight": 14, "month": 30, "quarter": 90, "year": 365, "decade": 3650}
_SHORT = {"hr": 1 / 24, "wk": 7, "mo": 30, "yr": 365}
_UNITS: dict[str, float] = {
    word + ending: days
    for word, days in {**_PERIODS, **_SHORT, "hour": 1 / 24, "day": 1, "night": 1}.items()
    for ending in ("", "s", "'s")
}
_UNCOUNTED: dict[str, tuple[int, Sequence[Context]]] = {
    **{word + ending: (days, SINGLE_RULES) for word, days in _PERIODS.items() for ending in ("", "'s")},
    **{f"{word}ly": (_PERIODS[word], CYCLE_RULES) for word in ("week", "fortnight", "month", "quarter", "year")},
    **{f"q{n}": (90, QUARTER_RULES) for n in "1234"},
    **{f"h{n}": (180, QUARTER_RULES) for n in "12"},
    "day": (1, DAY_RULES),
    "annual": (365, CYCLE_RULES),
    "biweekly": (14, CYCLE_RULES),
    "weeklong": (7, COUNTED_RULES),
    "monthlong": (30, COUNTED_RULES),
    "yearlong": (365, COUNTED_RULES),
}
MONTH_NAMES = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_WEEKDAY = {name: index for index, day in enumerate(WEEKDAYS) for name in (day, day[:3])}
_THROUGH = Words("to, through, thru, till, until")
_GLUED = re.compile(r"(\d{1,3})(day|night|week|wk|month|year|yr)s?")
_GLUED_HINT = re.compile(r"[0-9][dnwmy]")
_TIME_WORDS = frozenset([*_UNITS, *_UNCOUNTED, *_WEEKDAY])
_ONE_DAY = dict.fromkeys(("day", "day's", "today", "tomorrow"), 1)
_OWN_PERIODS: dict[str, dict[str, int]] = {
    Shape.SCHEDULE: {**_ONE_DAY, "weekend": 2},
    Shape.ITINERARY: {**_ONE_DAY, "weekend": 2, "week": 7},
    Shape.ROUTINE: {"week": 7, "weekly": 7},
    Shape.CALENDAR: {"week": 7, "quarter's": 90, "year": 365, **dict.fromkeys({"month", *MONTH_NAMES} - {"may"}, 30)},
    Shape.BUDGET: {"month": 30, "monthly": 30, "mo": 30, "quarter": 90, "year's": 365},
}
_LEAST_STRENGTH: dict[str, Strength] = {
    Shape.CHECKLIST: Strength.WEAK,
    Shape.COMPARISON: Strength.STRONG,
    Shape.DOCUMENT: Strength.STRONG,
}
_BETWEEN_NUMBER_AND_UNIT = Words("""
    full, whole, more, business, working, school, calendar, short, long, free, straight, spare, quiet, relaxed, slow,
    lazy, packed, consecutive, extra, busy
""")


def time_horizon(message: Message, request: Request) -> Quantity | None:
    """How many days the result is to cover."""
    if _TIME_WORDS.isdisjoint(message.whole.words) and not _GLUED_HINT.search(message.folded):
        return None
    best = strongest(spans(message))
    if not best or request.wants_prose:
        return None
    # "Our tree went mad this year. How do I keep figs?" mentions a year only in passing.
    in_passing = best.rule.strength is Strength.FAINT and message.clauses[-1].sentence > message.clauses[0].sentence
    return None if in_passing and PLAN.isdisjoint(message.whole.words) else best.quantity


def horizon_of_shape(message: Message, stated: Quantity | None, shape: str) -> Quantity | None:
    """The horizon once the shape is known. A list or a text needs a clearer span than a routine needs its week."""
    if stated and (needed := _LEAST_STRENGTH.get(shape)):
        best = strongest(spans(message))
        return stated if best and best.rule.strength >= needed else None
    if stated or shape not in _OWN_PERIODS or _OWN_PERIODS[shape].keys().isdisjoint(message.whole.words):
        return stated
    best = strongest(own_periods(message, _OWN_PERIODS[shape]))
    return best.quantity if best else None


def own_periods(message: Message, periods: Mapping[str, int]) -> Iterator[Candidate]:
    """Each mention of one of these periods, which map a word to its days."""
    for clause in message.clauses:
        for at, word in enumerate(clause.words):
            if word in periods and (rule := judge(OWN_PERIOD_RULES, message, clause, at, at + 1)):
                yield Candidate(rule, Quantity.at(periods[word], clause, at, at + 1))


def spans(message: Message, before: Sequence[Context] = ()) -> Iterator[Candidate]:
    """Each stretch of a day or more that a rule has a view on. The rules in `before` are tried first."""
    glued = _GLUED_HINT.search(message.folded)
    for clause in message.clauses:
        if glued or not _TIME_WORDS.isdisjoint(clause.words):
            for days, first, end, rules in _stretches(message.folded, clause):
                if 1 <= days <= MAX_DAYS and (rule := judge([*before, *rules], message, clause, first, end)):
                    yield Candidate(rule, Quantity.at(days, clause, first, end))


def _stretches(folded: str, clause: Clause) -> Iterator[tuple[float, int, int, Sequence[Context]]]:
    """Each mention of time: its days, the range of its words, and the rules that judge its kind."""
    words = clause.words
    ending_at = {} if NUMBER_WORDS.isdisjoint(words) else {number.end: number for number in numbers(folded, clause)}
    for at in [index for index, word in enumerate(words) if word in _TIME_WORDS or word[0].isdigit()]:
        word = words[at]
        number = ending_at.get(at - (words[at - 1] in _BETWEEN_NUMBER_AND_UNIT)) or _half(words, at)
        if number and number.value > 1 and word == "weekend":
            continue  # "Six weekend outings" counts outings.
        if number and word in _UNITS:
            rules = HOUR_RULES if _UNITS[word] < 1 else YEARS_RULES if word in ("years", "yrs") else COUNTED_RULES
            yield _days(number.value, word), number.first, at + 1, rules
        elif word in _PERIODS and words[at + 1 : at + 4] == ["and", "a", "half"]:
            yield 1.5 * _PERIODS[word], at, at + 4, COUNTED_RULES
        elif word in _UNCOUNTED:
            yield _UNCOUNTED[word][0], at, at + 1, _UNCOUNTED[word][1]
        elif word in _WEEKDAY:
            first = at - 1 - (words[at - 1] in _THROUGH or words[at - 2 : at + 1] == ["saturday", "and", "sunday"])
            ranged = first < at - 1 or folded.endswith("-", 0, clause.tokens[at].start())
            if ranged and first >= 0 and words[first] in _WEEKDAY:
                yield (_WEEKDAY[word] - _WEEKDAY[words[first]]) % 7 + 1, first, at + 1, WEEKDAY_RULES
        elif match := _GLUED.fullmatch(word):
            yield _days(int(match[1]), match[2]), at, at + 1, COUNTED_RULES


def _half(words: list[str], at: int) -> Number | None:
    first = at - 1 - (words[at - 1] in ("a", "an"))
    return Number(0.5, first, at) if first >= 0 and words[first] == "half" else None


def _days(number: float, unit: str) -> float:
    days = number * _UNITS[unit]
    if _UNITS[unit] in (30, 90) and days % 360 == 0:
        return days / 360 * 365
    return 180 if (number, _UNITS[unit]) == (0.5, 365) else days
