"""Words that the rules share with the request's parser, above all the nouns that name a result."""

from router.output.catalog import Shape
from router.text.word_lists import Words

END = r"(?: \?)?$"
"""Closes a pattern on the head noun, which is the last word of the phrase."""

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

SHAPE_NAMES = {
    Shape.ITINERARY: Words("""
        itinerary, itineraries, trip, vacation, getaway, tour, travel plan, trip plan, vacation plan, tour plan,
        holiday plan, honeymoon, roadtrip, city break, travel schedule, sightseeing plan
    """),
    Shape.CALENDAR: Words("""
        calendar, drip, drip campaign, email sequence, nurture sequence, welcome sequence, outreach sequence,
        follow up sequence, onboarding sequence, drip sequence, posting schedule, content plan,
        publishing schedule, sales cadence, email cadence, outreach cadence, content schedule, posting plan,
        editorial plan, editorial schedule, social media schedule, email series, welcome series, nurture series,
        onboarding series, release schedule
    """),
    Shape.ROUTINE: Words("""
        routine, regimen, regime, meal plan, workout plan, diet plan, workout, exercise plan, fitness plan,
        workout schedule, cleaning schedule, chore chart, rota, eating plan, nutrition plan, gym plan,
        workout program, exercise program, fitness program, strength program, running plan, workout split,
        meal prep plan, weekly menu, dinner plan, chore schedule, watering schedule, maintenance schedule, ritual
    """),
    Shape.CURRICULUM: Words("""
        curriculum, syllabus, lesson plan, lesson plans, study plan, learning path, online course, study schedule,
        learning plan, unit plan, course outline, scheme of work, revision plan, learning roadmap, teaching plan,
        bootcamp
    """),
    Shape.SCHEDULE: Words("agenda, timetable, run of show, run sheet, running order, day timeline, rundown"),
    Shape.BUDGET: Words("""
        budget, cost breakdown, cost estimate, spending plan, expense breakdown, budget plan, budget breakdown,
        cash flow forecast, costing
    """),
    Shape.COMPARISON: Words("""
        comparison, pros and cons, decision matrix, tradeoffs, trade offs, comparison table, comparison chart,
        advantages and disadvantages, benefits and drawbacks, benefits and downsides, upsides and downsides,
        difference, differences
    """),
    Shape.TRACKER: Words("""
        tracker, kanban, kanban board, log, register, tracking sheet, tracking spreadsheet, status board, logbook
    """),
    Shape.CHECKLIST: Words("checklist, check list, bullet points, questionnaire, playlist, shortlist"),
    Shape.DOCUMENT: Words("""
        essay, email, mail, letter, post, article, blog, story, poem, report, memo, speech, note, message, summary,
        review, description, bio, script, press release, announcement, proposal, toast, song, paragraph, tweet,
        caption, ad, resume, haiku, statement, invitation, eulogy, brief, paragraphs, sonnet, limerick, rap,
        lyrics, monologue, dialogue, apology, reply, response, notice, advertisement, ad copy, pitch, abstract,
        biography, obituary, vows, op ed, whitepaper, white paper, case study, policy, tale, fable, cv,
        testimonial, critique, sermon, synopsis, blurb, complaint, contract, agreement, scene
    """),
    Shape.PROJECT: Words("""
        product roadmap, action plan, project plan, launch plan, market plan, implementation plan, migration,
        launch, migration plan, rollout plan, rollout, renovation, remodel, market strategy, gtm plan, work plan,
        project timeline, development plan
    """),
}

# These often name another shape: a "schedule" may repeat, and a "roadmap" may be a course of study.
LOOSE_NAMES = {
    Shape.CALENDAR: Words("sequence, cadence"),
    Shape.CURRICULUM: Words("course, lesson"),
    Shape.SCHEDULE: Words("schedule, timeline"),
    Shape.CHECKLIST: Words("list"),
    Shape.PROJECT: Words("roadmap, road map"),
}

PLURAL_RESULTS = Words(*ITEM_NOUNS.values(), STEP_NOUNS)
RESULTS = Words(
    PLURAL_RESULTS, *SHAPE_NAMES.values(), *LOOSE_NAMES.values(), "plan, strategy, guide, outline, menu, program"
)

IRREGULAR_PLURALS = Words("""
    criteria, media, series, people, children, men, women, phenomena, data, fish, sheep, species, alumni, cacti,
    fungi, formulae, curricula, stimuli, mice, geese, feet, teeth, haikus, menus, emojis, safaris, skis
""")


def is_plural(noun: str) -> bool:
    return noun in IRREGULAR_PLURALS or (noun.endswith("s") and not noun.endswith(("ss", "us", "is", "'s")))
