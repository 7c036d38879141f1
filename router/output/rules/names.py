"""Names of results. These rules read only the phrase that names what is asked for, never its topic."""

from router.cascade.rules import Cue, CueTable
from router.output.labels import Shape
from router.text.words import Words

SHAPE_NAMES = {
    Shape.ITINERARY: Words("itinerary, itineraries, trip, vacation, getaway, tour, travel plan, trip plan, honeymoon"),
    Shape.CALENDAR: Words("calendar, sequence, drip campaign, posting schedule, content plan, publishing schedule"),
    Shape.ROUTINE: Words("""
        routine, regimen, meal plan, workout plan, training plan, diet plan, workout, exercise plan, fitness plan,
        workout schedule, cleaning schedule, chore chart, rota
    """),
    Shape.CURRICULUM: Words("curriculum, syllabus, course, lesson plan, study plan, learning path, learning plan"),
    Shape.SCHEDULE: Words("schedule, agenda, timetable, run of show, run sheet, running order, timeline"),
    Shape.BUDGET: Words("budget, cost breakdown, cost estimate, spending plan"),
    Shape.COMPARISON: Words("comparison, pros and cons, decision matrix, tradeoffs"),
    Shape.TRACKER: Words("tracker, kanban, kanban board, log, register, tracking sheet"),
    Shape.CHECKLIST: Words("checklist, list, bullet points"),
    Shape.DOCUMENT: Words("""
        essay, email, mail, letter, post, article, blog, story, poem, report, memo, speech, note, message, summary,
        review, description, bio, script, press release, announcement, proposal, toast, song, paragraph, tweet,
        caption, ad, resume, haiku, statement, invitation, eulogy, brief
    """),
    Shape.PROJECT: Words("""
        roadmap, action plan, project plan, launch plan, market plan, implementation plan, migration, launch,
        novel, thesis, dissertation, memoir, ebook, app, website, platform
    """),
}

NAMED_SHAPES = CueTable(
    *(
        Cue(
            f"names-{shape}",
            rf"\b{names}(?: \?)?$",
            shape=shape,
            decisive=shape is not Shape.CHECKLIST,
            hits=[f"make a short {min(names)} for me"],
            misses=[f"ideas about my {min(names)}"],
        )
        for shape, names in SHAPE_NAMES.items()
    )
)
