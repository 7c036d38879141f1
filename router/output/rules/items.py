"""Kinds of thing that people ask for by the list. These rules read the phrase that names the result."""

from router.cascade.rules import Cue, CueTable
from router.text.words import Words

WRITTEN_PIECES = Words("blogs, articles, essays, stories, poems, newsletters, posts, scripts, chapters")

_KINDS = {
    "food": Words("recipes, dishes, meals, dinners, lunches, breakfasts, snacks, desserts, foods, cocktails, drinks"),
    "media": Words("books, novels, films, movies, shows, documentaries, podcasts, songs, albums, games, tv series"),
    "gifts": Words("gifts, presents, gift ideas, stocking stuffers"),
    "sights": Words(
        "places, sights, attractions, destinations, landmarks, museums, hikes, beaches, restaurants, things"
    ),
    "exercises": Words("exercises, stretches, poses, drills, workouts"),
    "questions": Words("interview questions, questions, icebreakers"),
    "tools": Words("tools, apps, libraries, frameworks, plugins, extensions, resources, websites"),
    "activities": Words("team building activities, activities, hobbies"),
    "mails": Words("emails, mails, subject lines"),
    "social-posts": Words("tweets, captions, hashtags, reels, social posts"),
    "written-pieces": WRITTEN_PIECES,
    "titles": Words("titles, topics, headlines, themes, prompts"),
    "names-and-ideas": Words("names, ideas, slogans, taglines, suggestions, examples"),
    "tips": Words("tips, ways, strategies, tricks, hacks, reasons, tactics, techniques, mistakes, practices"),
}

ITEMS = CueTable(
    *(
        Cue(
            f"items-{kind}",
            rf"\b{nouns}(?: \?)?$",
            shape="checklist",
            content_mode=True,
            decisive=True,
            hits=[f"suggest some good {min(nouns)} for beginners"],
            misses=[f"write an essay about {min(nouns)}"],
        )
        for kind, nouns in _KINDS.items()
    )
)
