"""The days from today to a stated deadline. The first rule that fits a date decides whether it is one."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from functools import cache
from itertools import chain, islice

from router.output.extract.context import Candidate, Context, Quantity, Strength, judge, strongest
from router.output.extract.count import UNIT
from router.output.extract.horizon import DUE_IN, MAX_DAYS, MONTH_NAMES, WEEKDAYS, spans
from router.output.labels import Reading, Shape
from router.output.word_lists import LINKING
from router.text.clauses import joined
from router.text.clean import Message
from router.text.word_lists import Words

DUE = Words("""
    by, before, until, till, til, due, due on, due in, due for, no later than, not later than, in time for, ahead of,
    ready for, up to, deadline, deadline is, deadline of, deadline to, due date, due date is, target date, launch date
""")
OCCASION = Words("""
    exam, exams, test, finals, race, marathon, triathlon, competition, tournament, recital, audition, interview,
    wedding, launch, launches, launching, release, opening, live, defence, defense
""")
_AHEAD = Words("to, want, need, must, will, hoping, planning, thinking, wondering, told, and, but, so")

_DUE = Context(
    "due", Strength.STRONG, ["Open the shop by March 15", "Deadline: 3 May. Rewire the barn"], rf"{DUE} (?:the )?"
)
DATE_RULES = (
    Context("gone", Strength.NEVER, ["Repair the flood damage from last June"], "(?:last|since|past) "),
    Context(
        "missed",
        Strength.NEVER,
        ["Rescue a project that was due by Friday", "we shipped the beta before Christmas"],
        rf"(?:was|were|had|did|didn't|missed|should have|(?:i|we|they|he|she|it) (?!need )\w+ed) (?:supposed to )?"
        rf"(?:(?!{_AHEAD} )\S+ )*",
    ),
    Context(
        "start",
        Strength.NEVER,
        ["Learn the cello starting next June"],
        r"(?:from|after|starting|beginning) (?:on |in )?",
    ),
    Context("range", Strength.NEVER, ["Close the lab from May 3 until May 9"], r"from (?:\S+ ){1,3}(?:until|till) "),
    Context(
        "recurring",
        Strength.NEVER,
        ["Send the timesheets by Friday every week"],
        after="(?:each|every) |of (?:each|every) |weekly ",
    ),
    Context(
        "forecast",
        Strength.NEVER,
        ["List jobs that will vanish by 2040"],
        r"(?:(?<!\bi )(?<!\bwe )will|predictions?|predicted|trends|projected|(?:\w+s|\w+ing) about) (?:\S+ )*",
    ),
    Context(
        "amount",
        Strength.NEVER,
        ["Grow the list by 2050 subscribers"],
        after=rf"{UNIT}s |(?:users|subscribers|followers|words) ",
    ),
    Context("author", Strength.NEVER, ["Ten songs by June Carter"], r"\w+s by ", rf"(?!{LINKING} |and |please |at |$)"),
    _DUE,
    Context(
        "occasion",
        Strength.FAIR,
        ["A study plan for my exam on May 3", "My race is next June, write me a running plan"],
        rf"{OCCASION} (?:is |are |date |date is )?(?:on |in |at |for )?(?:the )?",
    ),
    Context(
        "dated",
        Strength.WEAK,
        ["Move the office to Leeds in October"],
        r"(?:on|in|for|(?<!today )(?<!\bit )is) (?:the )?",
        rf"$|{LINKING} |and ",
    ),
)
_COMING = Context("coming", Strength.WEAK, ["Open a bakery next June"])
"""For a date with "next" or "end of", which needs no word before it."""

_MONTHS = {name: at for at, month in enumerate(MONTH_NAMES, 1) for name in (month, month[:3])} | {"sept": 9}
# The first month of each, and how many it has. The seasons are the northern ones.
_PARTS_OF_A_YEAR = {
    **{name: (month, 1) for name, month in _MONTHS.items()},
    **{f"q{n}": (3 * n - 2, 3) for n in (1, 2, 3, 4)},
    "h1": (1, 6),
    "h2": (7, 6),
    "spring": (3, 3),
    "summer": (6, 3),
    "autumn": (9, 3),
    "fall": (9, 3),
    "winter": (12, 3),
}
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_PERIODS = {name[0]: name for name in ("week", *_MONTHS_IN)}
_HOLIDAYS = {
    "christmas": (12, 25),
    "xmas": (12, 25),
    "christmas eve": (12, 24),
    "halloween": (10, 31),
    "new year": (1, 1),
    "new year's": (1, 1),
    "new year's eve": (12, 31),
    "valentine's day": (2, 14),
}
_DAY, _YEAR = r"[0-3]?\d(?!\d|[:.,]\d|[ ]?[ap]m\b)", r"(?:19|2[01])\d\d"
# Before most other words, "the 3rd" is a rank and "1/16" a fraction.
_GOES_ON = r"[ -](?!(?:and|but|so|with|at|for|please)\b)\w"
_DATE = rf"""\b(?:
    (?P<iso>\d{{4}}-\d\d-\d\d)
  | (?P<one>\d\d?)(?:/|\.(?=\d\d?\.\d))(?P<other>\d\d?)(?:[/.](?P<in_year>{_YEAR})|(?![/.]\d|{_GOES_ON}))
  | (?<=the\ )(?P<ordinal>{_DAY})(?:st|nd|rd|th)(?:\ of\ (?P<in_month>the|this|next)\ month|(?!{_GOES_ON}))
  | eo(?P<end_of>[wmqy])
  | (?:(?P<edge>end|late|mid|middle|early|start|beginning)(?:\ of)?[ -](?:the\ )?)? (?:(?P<which>this|next)\ )? (?:
        (?:(?:(?:{"|".join(WEEKDAYS)}),?\ )?(?:
            (?P<month>{"|".join(_MONTHS)})\.?\ (?:the\ )?(?P<day>{_DAY})(?:st|nd|rd|th)?
          | (?P<day_first>{_DAY})(?:st|nd|rd|th)?\ (?:of\ )?(?P<month_last>{"|".join(_MONTHS)}))
        | (?P<holiday>{"|".join(sorted(_HOLIDAYS, reverse=True)).replace(" ", "[ ]")})
        | (?P<part>{"|".join(_PARTS_OF_A_YEAR)})
        ) (?:,?\ (?:of\ )?(?:(?P<year>{_YEAR})|(?P<next_year>next\ year)))?
      | (?P<weekday>{"|".join(WEEKDAYS)}|tomorrow|weekend)
      | (?P<period>week|month|quarter|year)(?P<ends>[ -]end)?
      | (?P<whole_year>{_YEAR})
    ))(?![\w'])"""
_MAX_DATES = 24


def deadline(message: Message, reading: Reading, today: date) -> Quantity | None:
    """The days until the deadline of a result with this reading, unless the prompt states its length outright."""
    if reading.shape in (Shape.DOCUMENT, Shape.COMPARISON, Shape.ITINERARY):
        return None
    stretches = list(islice(spans(message), _MAX_DATES))
    due_in = (Candidate(_DUE, each.quantity) for each in stretches if each.rule is DUE_IN)
    due = strongest(chain(_dates(message, today), due_in))
    if not due or due.rule.strength < _least_strength(reading):
        return None
    # "Weekly" and "$200 a month" give way to a deadline. "A 6-week plan" does not.
    span = strongest(each for each in stretches if not due.quantity.start < each.quantity.end <= due.quantity.end)
    return None if span and span.rule.strength >= Strength.FAIR else due.quantity


def _least_strength(reading: Reading) -> Strength:
    """Steps lead up to any date that they are given, but "an agenda for Friday" covers only that day."""
    if reading.shape in (Shape.CURRICULUM, Shape.ROUTINE, Shape.CALENDAR):
        return Strength.FAIR
    leads_up = reading.shape in (Shape.PROJECT, Shape.SCHEDULE, Shape.CHECKLIST) and not reading.content_mode
    return Strength.WEAK if leads_up else Strength.STRONG


def _dates(message: Message, today: date) -> Iterator[Candidate]:
    """Each date still to come that a rule has a view on."""
    clauses = message.clauses
    # A date within a quotation or a name starts no word.
    places = {token.start(): (n, at) for n, clause in enumerate(clauses) for at, token in enumerate(clause.tokens)}
    for found in islice(_pattern().finditer(message.folded), _MAX_DATES):
        days = 0
        with suppress(ValueError, OverflowError):  # There is no such day.
            days = (_day(found, today) - today).days
        if found.start() not in places or not 1 <= days <= MAX_DAYS:
            continue
        n, first = places[found.start()]
        clause = clauses[n]
        if n and message.folded[: found.start()].rstrip(" *").endswith(":"):
            clause, first = joined(clauses[n - 1 : n + 1]), first + len(clauses[n - 1].words)
        end = sum(token.start() < found.end() for token in clause.tokens)
        rules = (*DATE_RULES, _COMING) if found["which"] or found["edge"] else DATE_RULES
        rule = judge(rules, message, clause, first, end)
        # Without "by" or the like, "next month" is a span, and "2030" or "24/7" may be no date.
        loose = found["period"] or found["whole_year"] or (found["one"] and not found["in_year"])
        if rule and (rule.strength is Strength.STRONG or not loose or found["edge"]):
            yield Candidate(rule, Quantity(days, *found.span()))


def _day(found: re.Match[str], today: date) -> date:
    if found["iso"]:
        return date.fromisoformat(found["iso"])
    if found["one"]:
        month, day = sorted((int(found["one"]), int(found["other"])))
        year = int(found["in_year"] or today.year + (month < today.month))
        # 3/4 is in March in some countries and in April in others.
        return date(year, month, day) if day > 12 or day == month else today
    if found["ordinal"]:
        day = int(found["ordinal"])
        later = found["in_month"] == "next" if found["in_month"] else day < today.day
        return _first_of(today.year, today.month + later).replace(day=day)
    if found["end_of"]:
        return _period(_PERIODS[found["end_of"]], today, following=False)[1]
    following = found["which"] == "next"
    if name := found["weekday"]:
        if name == "tomorrow":
            return today + timedelta(1)
        ahead = WEEKDAYS.index("saturday" if name == "weekend" else name) - today.weekday()
        return today + timedelta(ahead + 7 * (following or ahead <= 0))
    if found["period"] or found["part"] or found["whole_year"]:
        first, last = _stretch(found, today)
        if found["edge"] in ("mid", "middle"):
            return first + (last - first) / 2
        return last if found["edge"] in ("end", "late") or found["ends"] or first <= today else first
    if found["holiday"]:
        month, day = _HOLIDAYS[found["holiday"]]
        passed = (month, day) <= (today.month, today.day)
    else:
        month, day = _MONTHS[found["month"] or found["month_last"]], int(found["day"] or found["day_first"])
        # An earlier day of this month is overdue, not nearly a year away.
        passed = month < today.month or (following and month == today.month)
    return date(_year(found, today, passed), month, day)


def _stretch(found: re.Match[str], today: date) -> tuple[date, date]:
    """The first and the last day of a week, a year or a part of one."""
    following = found["which"] == "next"
    if found["period"]:
        # "Sort them by month" names no date.
        named = found["which"] or found["edge"] or found["ends"]
        return _period(found["period"], today, following) if named else (today, today)
    if found["whole_year"]:
        return _months(int(found["whole_year"]), 1, 12)
    month, months = _PARTS_OF_A_YEAR[found["part"]]
    # In January, this winter began last year.
    if today.month < month + months - 12 and not (found["year"] or found["next_year"]):
        month -= 12
    return _months(_year(found, today, today.month >= (month if following else month + months)), month, months)


def _period(name: str, today: date, following: bool) -> tuple[date, date]:
    """The first and the last day of this week, month, quarter or year, or of the next."""
    if name == "week":
        monday = today + timedelta(7 * following - today.weekday())
        return monday, monday + timedelta(6)
    months = _MONTHS_IN[name]
    return _months(today.year, today.month - (today.month - 1) % months + months * following, months)


def _months(year: int, month: int, months: int) -> tuple[date, date]:
    return _first_of(year, month), _first_of(year, month + months) - timedelta(1)


def _year(found: re.Match[str], today: date, passed: bool) -> int:
    return int(found["year"] or today.year + bool(passed or found["next_year"]))


def _first_of(year: int, month: int) -> date:
    """`month` may run past either end of the year."""
    return date(year + (month - 1) // 12, (month - 1) % 12 + 1, 1)


@cache
def _pattern() -> re.Pattern[str]:
    return re.compile(_DATE, re.X)
