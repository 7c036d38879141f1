"""Words that the rules share with the request's parser, above all the nouns that name a result."""

from router.output.catalog import CATALOG
from router.text.word_lists import Words

HOW = Words("""
    how do i, how can i, how should i, how would i, how do we, how can we, how should we, how do you, how does one,
    how can one, how to, what's the best way to, what is the best way to, best way to
""")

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

STEP_NOUNS = Words("steps, instructions, directions, stages, phases, tasks, to dos, todos, action items, procedure")
LONG_WORKS = Words("""
    novel, thesis, dissertation, memoir, ebook, e book, book, screenplay, cookbook, autobiography, textbook,
    novella, trilogy, album, anthology
""")
SOFTWARE = Words("""
    app, application, website, site, platform, api, bot, chatbot, plugin, extension, backend, database, game,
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
    *(record.names | record.loose_names for record in CATALOG.shapes.values()),
    "plan, strategy, guide, outline, menu, program",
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
