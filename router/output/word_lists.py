"""The words that the request's parser, the rules, the title and the wording share."""

from router.output.labels import SHAPES, Shape
from router.text.word_lists import Words

# How a request opens.
POLITE = Words("""
    can you, could you, would you, will you, please, kindly, just, now, also, then, quickly, briefly, let's, try to,
    i want you to, i need you to, i'd like you to, i would like you to, your task is to, your job is to, you should,
    my request is, i was wondering if you could, are you able to
""")
WISH = Words("""
    i want to, i need to, i'd like to, i would like to, we want to, we need to, we'd like to, we would like to,
    i have to, we have to, i'm trying to, i am trying to, i plan to, i'm planning to, i am planning to, i wanna,
    i'd love to, want to, need to, trying to
""")
HOW = Words("""
    how do i, how can i, how should i, how would i, how could i, how do we, how can we, how should we, how would we,
    how could we, how do you, how would you, how does one, how can one, how to, what's the best way to,
    what is the best way to, best way to
""")
ASKING = Words("""
    what are, what're, what is, what's, what, which, how would, how much, how, where, should i, should we,
    is it better, any, what would be, do you have, are there
""")
# After one of these comes the result itself, so the verb adds nothing to its name.
HANDING_OVER = Words("""
    give, gimme, provide, list, suggest, recommend, brainstorm, name, share, show, tell, send, find, propose, offer,
    generate, come up with, think of, think up, dream up, invent, need, i need, we need, i just need, i want,
    we want, i just want, i'd like, we'd like, i would like, looking for, i'm looking for, i am looking for, pick,
    describe, outline, identify, itemize, enumerate, lay out, map out, work out, estimate, walk me through
""")
MAKING = Words("""
    write, draft, compose, pen, create, make, produce, prepare, put together, draw up, sketch, design, develop,
    build, craft, plan, plan out, devise, formulate, construct, set up, compile, compare, curate
""")
# After one of these comes what is worked on, so the verb is part of the subject.
DOING = Words("""
    get, track, keep track, organize, organise, schedule, teach, learn, explain, summarize, summarise, rewrite,
    evaluate, rank, weigh, break down, launch, start, discuss, analyze, analyse, decide, choose, turn, convert,
    contrast, calculate, code, implement, find out, pick up, build up, break, sort
""")
# These open an aside ("keep it short") as often as a request, so they do not mark the sentence that asks.
TASK_VERBS = Words(
    MAKING,
    DOING,
    """study, master, open, lose, become, move, migrate, hire, grow, train, run, renovate, save, pay, sell, buy, fix,
    improve, keep, stop, quit, set, put, take, bring, find, host, publish, promote, raise, reduce, cut, split, divide,
    fill, assess, install, manage, coordinate, arrange, allocate, break, figure, visit, spend, automate,
    replace, roll, onboard, expand, research, review, edit, cook, apply, record, practice, practise, switch, upgrade,
    declutter, redesign""",
)

# Grammar.
ARTICLE = Words("a, an, the, some")
DETERMINER = Words(ARTICLE, "my, our, your, his, her, their, this, these, those, each, every, me, us")
PREPOSITION = Words("""
    on, about, for, in, with, from, at, by, under, over, around, between, into, without, during, after, before, near,
    across, through, within, regarding, as, per, against, towards, toward, like, para, con, sobre, pour, avec, sur,
    für, mit, über, com
""")
# Each opens a part that the words before it can do without.
SUBORDINATOR = Words("""
    that, which, who, whose, where, when, while, so, because, since, if, but, whether, including, using, based,
    covering, featuring, focusing, focused, asking, explaining, telling, showing, describing, announcing, inviting,
    highlighting, detailing, outlining, saying, aimed, such, given, considering, i, we, i'm, we're, i've, we've,
    you, they, it's, that's, que, qui
""")
LINKING = Words(PREPOSITION, SUBORDINATOR, "to, of, vs")
NOT_A_NOUN_PHRASE = Words("""
    i, we, you, he, she, it, they, i'm, we're, i've, we've, i'd, it's, you're, there, there's, here, here's, is, are,
    was, were, am, be, has, have, had, do, does, did, can, could, should, would, will, must, what, what's, which, who,
    how, why, where, when, not, no, don't, can't, won't, isn't, doesn't, need, needs, want, wants, keeps, got, help,
    act, imagine, pretend, assume, whether, give, this, that, these, those, them, me, us, if, hi, hello, thanks, ok
""")
# The noun phrase that names the result ends at one of these.
BOUNDARY = Words("""
    on, about, for, to, of, in, with, that, which, from, at, by, as, i, we, you, and, or, so, if, when, where, who,
    under, over, around, between, regarding, titled, called, based, using, like, is, are, should, can, do, would,
    into, without, during, after, before, but, QUOTE, my, our, the, a, an, vs, near, across, per, including, given,
    please, i'm, we're, i'd, i've, it, they, he, she, could, will, does, has, have, how, what, why, than, through,
    while, because, worth, this, each, every, within, against, me, us, them, his, her, their, your, not, no, just
""")
BEFORE_A_NOUN = Words("""
    me, us, a, an, the, some, my, our, your, up, out, down, few, NUM, any, several, all, of, this, these, it, as
""")

# The nouns that name a result.
WRITTEN_PIECES = Words("""
    blogs, articles, essays, stories, poems, newsletters, posts, scripts, chapters, guides, op eds, case studies,
    tutorials, haikus, limericks, sonnets, speeches, reviews, columns, whitepapers
""")
MAILS = Words("emails, mails, letters, messages")
SOCIAL_POSTS = Words("tweets, captions, hashtags, reels, social posts, threads, tiktoks, hooks, ads")

ITEM_NOUNS = {
    "food": Words("""
        recipes, dishes, meals, dinners, lunches, breakfasts, snacks, desserts, foods, cocktails, drinks, soups,
        salads, appetizers, sandwiches, smoothies, ingredients, toppings, sides, wines, cakes, mocktails
    """),
    "media": Words("""
        books, novels, films, movies, shows, documentaries, podcasts, songs, albums, games, tv series, audiobooks,
        comedies, thrillers, sitcoms, channels, authors, artists, comics, musicals, reads
    """),
    "gifts": Words("gifts, presents, gift ideas, stocking stuffers, favors, favours, souvenirs, prizes"),
    "sights": Words("""
        places, sights, attractions, destinations, landmarks, museums, hikes, beaches, restaurants, spots, cities,
        towns, parks, trails, resorts, hotels, islands, countries, locations, neighborhoods, day trips, excursions
    """),
    "exercises": Words("exercises, stretches, poses, drills, workouts, warm ups"),
    "questions": Words("interview questions, questions, icebreakers, riddles, quizzes, faqs"),
    "tools": Words("""
        tools, apps, libraries, frameworks, plugins, extensions, resources, websites, gadgets, supplies,
        essentials, equipment, gear, materials
    """),
    "activities": Words("team building activities, activities, hobbies, crafts, outings, experiments, things"),
    "mails": Words(MAILS, "subject lines"),
    "social-posts": SOCIAL_POSTS,
    "written-pieces": WRITTEN_PIECES,
    "titles": Words("titles, topics, headlines, themes, prompts, headings, keywords"),
    "names-and-ideas": Words("""
        names, ideas, slogans, taglines, suggestions, examples, nicknames, mottos, concepts, recommendations,
        quotes, jokes, puns, facts, phrases, affirmations, synonyms
    """),
    "tips": Words("""
        tips, ways, strategies, tricks, hacks, reasons, tactics, techniques, mistakes, practices, advice, pointers,
        methods, rules, signs, factors, criteria, metrics, benefits, qualities, do's and don'ts, dos and don'ts
    """),
}

STEP_NOUNS = Words(
    "steps, instructions, directions, stages, phases, tasks, to dos, todos, action items, procedure, subtasks"
)
# One of these after a shape's name only says how it is laid out: "a budget template".
LAYOUT = Words("table, spreadsheet, sheet, chart, template, grid, matrix, worksheet, dashboard")
LONG_WORKS = Words("""
    novel, thesis, dissertation, memoir, ebook, e book, book, screenplay, cookbook, autobiography, textbook,
    novella, trilogy, album, anthology
""")
SOFTWARE = Words("""
    app, application, website, site, platform, api, bot, chatbot, plugin, extension, backend, game,
    software, saas, portal, marketplace
""")

PLAN = Words("""
    plan, plans, planner, schedule, routine, itinerary, calendar, roadmap, program, programme, course, curriculum,
    syllabus, budget, menu, trip, vacation, holiday, tour, getaway, challenge, campaign, strategy, timeline,
    timetable, agenda, rota, roster, rotation, split, workout, bootcamp, unit, sprint, retreat, forecast, tracker,
    pattern, cycle, checklist, regimen, diet, goals, okrs, visit, stay, honeymoon, conference, workshop, festival,
    rhythm, cadence, structure, shifts, habit, meals, chores, posts, content, workouts, habits, rounds, duties, tasks
""")

PLURAL_RESULTS = Words(*ITEM_NOUNS.values(), STEP_NOUNS)
RESULTS = Words(
    PLURAL_RESULTS,
    *(record.names | record.loose_names for record in SHAPES.values()),
    "plan, strategy, guide, outline, menu, program",
)
# One text, which has no entries to count, date or give fields to. The added nouns are too loose to name a document.
PROSE = Words(
    frozenset(name.rpartition(" ")[2] for name in SHAPES[Shape.DOCUMENT].names) - {"study", "brief", "paragraphs"},
    """advert, update, newsletter, narrative, joke, riddle, application, warning, piece, recommendation, introduction,
    ode""",
)

IRREGULAR_PLURALS = Words("""
    criteria, media, series, people, children, men, women, phenomena, data, fish, sheep, species, alumni, cacti,
    fungi, formulae, curricula, stimuli, mice, geese, feet, teeth, haikus, menus, emojis, safaris, skis
""")


def is_plural(noun: str) -> bool:
    return noun in IRREGULAR_PLURALS or (noun.endswith("s") and not noun.endswith(("ss", "us", "is", "'s")))


def plural(word: str) -> str:
    if word.endswith("y") and word[-2] not in "aeiou":
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "ch", "sh", "x")) else "s")
