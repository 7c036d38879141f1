"""The number of entries that a prompt asks for. The first rule that fits a number decides whether it is that."""

from collections.abc import Iterator, Sequence

from router.output.extract.context import Candidate, Context, Quantity, Strength, judge, strongest
from router.output.labels import Shape
from router.output.request import Request
from router.text.clauses import Clause
from router.text.clean import Message
from router.text.numbers import NUMBER_WORDS, numbers
from router.text.word_lists import Words

LISTING = Words("""
    give, gimme, list, name, suggest, recommend, brainstorm, generate, provide, share, propose, identify, pick,
    come up with, think of, think up, dream up, make up, invent, tell, show, find, offer, rank, enumerate, select,
    choose, highlight, mention, curate, compile, shortlist, state, cite, supply, throw, hit me with, rattle off
""")
REQUESTING = Words("""
    write, draft, compose, create, make, produce, prepare, craft, design, develop, devise, outline, describe,
    explain, discuss, plan, put together, draw up, formulate, construct, need, want, would like, i'd like,
    we'd like, looking for, send, get me, can i get, can i have, could i get, could i have, what are, what're,
    which are, what would be, which, what, ask, teach, brainstorming, writing, compare, schedule, script, pitch,
    publish, edit, record, film, submit, upload, release, assess, evaluate, space out, narrow it down to,
    come up, churn out, crank out, put out
""")
HEDGE = Words("""
    me, us, out, down, up, with, the, a, another, some, your, about, around, roughly, exactly, at least, at most,
    up to, only, just, maybe, like, approximately, between, no more than, of, list, set, total, table, series,
    collection, batch, numbered, bulleted, short, quick, checklist, bullet, comprehensive, detailed, ranked
""")
ENTRIES = Words("""
    ideas, tips, ways, strategies, things, examples, questions, names, titles, topics, headlines, slogans,
    taglines, options, suggestions, recommendations, reasons, facts, recipes, meals, dinners, lunches, breakfasts,
    snacks, books, movies, films, songs, games, activities, exercises, places, gifts, posts, blogs, articles,
    tweets, captions, emails, subject lines, prompts, steps, items, alternatives, variations, variants, versions,
    hooks, lessons, modules, episodes, videos, reels, tasks, tools, jokes, riddles, themes, stops, entries, goals,
    stories, poems, essays, picks, premises, case studies, quotes, dishes, resources, concepts, insights,
    takeaways, messages, criteria, formulae, formulas, hypotheses, theses, analyses, phenomena, species, quizzes
""")
SERIAL = Words(
    "email, mail, message, post, part, module, lesson, episode, video, touch, session, step, question, point"
)
SERIES = Words("""
    sequence, series, drip, flow, course, campaign, cadence, quiz, survey, list, checklist, workflow, plan, process,
    guide, routine
""")
UNIT = Words("""
    second, sec, minute, min, hour, hr, day, night, week, wk, weekend, month, quarter, year, yr, semester, decade,
    dollar, euro, pound, buck, cent, rupee, usd, eur, gbp, yen, k, grand, million, billion, percent, degree,
    calorie, kcal, inch, inches, foot, feet, ft, meter, metre, cm, mm, km, mile, acre, square, sq, kg, kilo, gram,
    lb, oz, ml, liter, litre, gallon, gb, tb, am, pm, o'clock, serving, times, x
""")
# Singular, these describe the thing ("5 star hotels"). Plural, they may be the things ("5 stars to look for").
DESCRIBING = Words("""
    star, person, player, bed, bedroom, letter, course, ingredient, piece, seat, row, man, point, figure, door,
    digit, act, storey
""")
FORMAT = Words("""
    word, character, char, syllable, sentence, paragraph, page, line, stanza, verse, section, bullet, column,
    heading, placeholder, asterisk, exclamation, part, phase, slide
""")
PEOPLE = Words("""
    people, persons, guests, kids, children, adults, friends, students, pupils, employees, staff, attendees, teams,
    players, members, volunteers, customers, clients, users, engineers, of us, families, couples, teens, boys,
    girls
""")
NUMBERED = Words("""
    type, chapter, version, grade, grades, year, level, class, stage, step, part, season, page, unit, phase, week,
    day, age, aged, ages, number, size, room, python, windows, iphone, ios, android, iso, covid, web, formula,
    january, february, march, april, june, july, august, september, october, november, december
""")
OWNING = Words("""
    have, has, had, got, own, i've, we've, my, our, their, his, her, these, those, the, across, between, among,
    all, both, from, for, in, into, on, to, after, by, than, are, were, wrote, made, sent, tried, get, gets, under,
    over, seen, written
""")
LINK = Words("of, for, in, on, to, and, with, under, the, at, by, from, or, a, an, per, that, i, we, is, are, about")
TELLING = Words("is, are, was, were, have, has, had, will, told, said, left, quit, came, want, need, keep, just")

_ADJECTIVES = rf"(?:(?!{LINK} )\S+ ){{0,3}}?"
_HEDGES = rf"(?:{HEDGE} )*"
_PLURAL = rf"{_ADJECTIVES}(?!{LINK} |{TELLING} )\w+[^\Wsui]s "

COUNT_RULES = (
    Context("top-n", Strength.STRONG, ["top 7 budget phones", "my top-10 films"], "top ", rf"(?!(?:- )?{UNIT}s? )"),
    Context(
        "series",
        Strength.STRONG,
        ["a 5-email welcome sequence", "an 8 module course on tax", "a 10 question quiz"],
        "an? (?:\\w+ )?|^",
        rf"(?:- )?{SERIAL} {_ADJECTIVES}{SERIES} ",
    ),
    Context(
        "unit-in-a-name",
        Strength.FAIR,
        ["suggest seven day trips from Bologna", "eight word problems on fractions"],
        after="(?:day trips|weekend \\w+s|word problems|word games|character names) ",
    ),
    Context("habit", Strength.NEVER, ["You suggest three options at a time."], r"^you (?:only |always )?\w+ "),
    Context("compound", Strength.NEVER, ["list 3-ingredient desserts"], after="- "),
    Context(
        "measure",
        Strength.NEVER,
        ["suggest 30 minute dinners", "I need 10 business days", "find 5 star hotels"],
        after=rf"(?:(?:business|working|more|full|whole|straight|extra) )?{UNIT}s? |{DESCRIBING} "
        rf"|(?!{LINK} |{ENTRIES} )\w+ (?:days|nights|weeks|months|years|hours) ",
    ),
    Context(
        "rate",
        Strength.NEVER,
        ["I want 3 posts a week"],
        after=rf"{_ADJECTIVES}(?:(?:a|per|each|every) (?:day|week|month|year)|daily|weekly) ",
    ),
    Context(
        "words-as-entries",
        Strength.STRONG,
        ["give me 10 words that rhyme with cat", "generate five sentences in the passive"],
        rf"{LISTING} {_HEDGES}",
        rf"{_ADJECTIVES}(?:words (?!on |about |or |$)|sentences |characters |lines (?!on |about |of |or ))",
    ),
    Context(
        "bullets-of-a-list",
        Strength.WEAK,
        ["List the risks of day trading. Use exactly 4 bullet points."],
        after="bullet",
        given=Words("list, checklist, tips, ideas, advice, names, ways, steps, what"),
    ),
    Context(
        "format",
        Strength.NEVER,
        ["write 500 words on bees", "I need 3 short paragraphs"],
        after=rf"(?:(?:short|long|brief|full|main|more|headed|different|separate) )?{FORMAT}s? ",
    ),
    Context("not-an-order", Strength.NEVER, ["a guest list of 90"], "(?:guest|waiting|mailing) list of |in which "),
    Context(
        "asked-for",
        Strength.STRONG,
        ["Give me a list of a dozen cacti", "pick six from the eighties", "name 10 people who changed physics"],
        rf"{LISTING} {_HEDGES}",
        "(?!of (?:us|you) )",
    ),
    Context(
        "head-count",
        Strength.NEVER,
        ["we need 12 volunteers", "80 guests"],
        after=rf"(?:(?!{LINK} )\w+ )?{PEOPLE} (?!who |every )",
    ),
    Context(
        "to-be-made",
        Strength.STRONG,
        ["Write 10 blogs on AI safety", "what are five to seven good hikes"],
        rf"{REQUESTING} {_HEDGES}",
        rf"(?!{LINK} |$)|of the ",
    ),
    Context("of-them", Strength.FAIR, ["ferns for a bathroom, 4 of them"], "^", "(?:of them|in total|in all) $"),
    Context("afterthought", Strength.FAIR, ["Soups. I need six"], "(?:i|we) (?:want|need) |i'd like ", "$|on the "),
    Context("label", Strength.NEVER, ["grade 5 science questions"], rf"{NUMBERED} "),
    Context("superlative", Strength.FAIR, ["the 5 best beaches in Crete"], after="(?:best|most|greatest|top|worst) "),
    Context("one-part", Strength.NEVER, ["Marketing wants a logo, a video and 3 posts"], r"an? (?:\w+ ){1,3}and "),
    Context(
        "made-into",
        Strength.FAIR,
        ["turn this into five quiz questions", "explain it in 5 steps"],
        "(?:into|in|of) ",
        rf"{_ADJECTIVES}{ENTRIES} ",
    ),
    Context("get-done", Strength.FAIR, ["get 15 manuals translated"], "get ", rf"{_PLURAL}(?:\w+ed|written|made) "),
    Context("background", Strength.NEVER, ["I have 40 recipes and no system"], rf"{OWNING} (?:about |over |like |a )?"),
    Context(
        "entries",
        Strength.FAIR,
        ["a calendar with 12 posts", "It will be hot. 5 ways to keep cool"],
        after=rf"{_ADJECTIVES}{ENTRIES} (?!{TELLING} )",
    ),
    Context("statement", Strength.NEVER, ["Two pipes are leaking"], after=rf"{_ADJECTIVES}{TELLING} "),
    Context("worked-on", Strength.WEAK, ["film and caption 6 clips"], rf"{REQUESTING} (?:\w+ )?and \w+ ", _PLURAL),
    Context("heading", Strength.FAINT, ["7 cacti I can't kill", "9 haiku, autumn"], "^(?:a )?", rf"(?!{LINK} |$)"),
)

LIST_RULES = (
    *(rule for rule in COUNT_RULES if rule.strength is Strength.NEVER and rule.name != "background"),
    Context("listed", Strength.WEAK, ["rate these 4 kettles"], r"^|(?:the|these|only|^\w+(?: up| at)?) ", _PLURAL),
)
"""For a number in the sentence that asks for a list or a comparison, if no other rule finds a count."""

ONE_RULES = (
    Context(
        "just-one",
        Strength.FAIR,
        ["suggest just one book on stoicism"],
        rf"{LISTING} {_HEDGES}",
        rf"(?!- |{LINK} |{UNIT} |{FORMAT} |{DESCRIBING} |(?:pot|pan|off|liners?) |$)"
        r"(?!(?:\S+ ){0,4}(?:each|per|every|at a) )",
    ),
)
"""For the number one."""

EDITING = Words("""
    remove, drop, delete, lose, swap, replace, merge, combine, change, fix, move, redo, rewrite, expand, explain, like,
    liked, love, hate, skip, keep, about, than, and, or, first, last, other, those, these, item, idea, entry, option,
    no
""")
_NOTHING_ELSE = r"$|(?:instead|please|actually|total|in total|in all|then|now|max|at most|only|of them|but|and) "

BARE_NUMBER = Context(
    "bare-number",
    Strength.STRONG,
    ["make it 20", "cut that down to six", "just 3 please", "eight is enough", "how about 12 instead"],
    rf"^|(?:(?:make|do) (?:it|that|this)|(?:it|that|this|them|list|cut|down|up|extend|reduce|increase) to|how about"
    rf"|what about|try|do|so|be|need|want|wants|only|just|best|{LISTING}) {_HEDGES}",
    rf"{_NOTHING_ELSE}|(?:is|are|would be|will be) (?:enough|plenty|fine|better) |will do ",
)
REVISED_COUNT_RULES = (
    Context(
        "more", Strength.FAIR, ["5 more", "add three more like the last"], after=rf"more (?!{UNIT}s? |{FORMAT}s? )"
    ),
    Context(
        "an-entry",
        Strength.NEVER,
        ["remove 2 posts", "swap 3 and 4", "make the first 3 ideas shorter", "more like 7"],
        rf"(?!(?<=how )about|(?<=what )about|(?<='d )like|(?<=would )like){EDITING} (?:the )?",
    ),
    Context("entries-by-number", Strength.NEVER, ["2 and 5 are too alike"], after="(?:and|or) NUM "),
    BARE_NUMBER,
    Context("narrowed", Strength.STRONG, ["cut to the 4 strongest"], "(?:to|only|just|keep) the ", rf"(?!{UNIT}s? )"),
    *COUNT_RULES,
)
"""For a number in a message that revises a result. It may be the new count, or point at some of the entries."""

MAX_COUNT = 1000
_WHOLES = Words("plan, roadmap, timeline, budget, strategy, tasks, phases")
_OPENS_A_REQUEST = frozenset(phrase.partition(" ")[0] for phrase in Words(LISTING, REQUESTING, "how, help, can, put"))


def item_count(message: Message, request: Request) -> Quantity | None:
    """How many entries the prompt asks for."""
    if NUMBER_WORDS.isdisjoint(message.whole.words):
        return None
    # What comes before a request for one plan describes the work: "we need 3 case studies. Make a plan".
    start = request.clause.tokens[0].start() if request.opener and request.head in _WHOLES else 0
    best = strongest(each for each in counts(message) if each.quantity.start >= start)
    # One piece of prose has no entries, whatever it is told to mention.
    return None if not best or (best.rule.strength < Strength.STRONG and request.wants_prose) else best.quantity


def count_of_shape(message: Message, request: Request, stated: Quantity | None, shape: str) -> Quantity | None:
    """The count once the shape is known. A number of things is a list's length, but only a schedule's background."""
    if stated and shape in (Shape.SCHEDULE, Shape.BUDGET, Shape.TRACKER):
        best = strongest(counts(message))
        return stated if best and best.rule.strength is Strength.STRONG else None
    if stated or shape not in (Shape.CHECKLIST, Shape.COMPARISON) or NUMBER_WORDS.isdisjoint(request.clause.words):
        return stated
    start, end = request.clause.tokens[0].start(), request.clause.tokens[-1].end()
    best = strongest(each for each in counts(message, LIST_RULES) if start <= each.quantity.start < end)
    return best.quantity if best else None


def counts(message: Message, rules: Sequence[Context] = COUNT_RULES) -> Iterator[Candidate]:
    """Each whole number that a rule has a view on."""
    for clause in message.clauses:
        if NUMBER_WORDS.isdisjoint(clause.words):
            continue
        for value, first, end in numbers(message.folded, clause):
            if value % 1 or not 1 <= value <= MAX_COUNT:
                continue
            # "One" is far more often an article or a pronoun than a count.
            rule = judge(rules if value > 1 else ONE_RULES, message, clause, first, end)
            if rule and (rule.strength is not Strength.FAINT or _heads_the_prompt(message, clause)):
                yield Candidate(rule, Quantity.at(value, clause, first, end + 1))


def _heads_the_prompt(message: Message, clause: Clause) -> bool:
    """The opening of "Nine haiku, autumn" is the request. In "Two courts, 9am start. Make a rota" it is not."""
    first, *rest = message.clauses
    return clause is first and not any(other.sentence or other.words[0] in _OPENS_A_REQUEST for other in rest)
