import pytest

from router import Router

router = Router()


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Write 10 blogs on AI safety", "10 blogs on AI safety"),
        ("could you please give me a list of gift ideas for my dad?", "Gift ideas for my dad"),
        ("Plan a 5-day trip to Japan. We like food.", "5-day trip to Japan"),
        ("What are some quiet beaches near Lisbon?", "Quiet beaches near Lisbon"),
        ("how do I repot a fern", "How to repot a fern"),
        ("I want to learn C++", "Learn C++"),
        ("compare Notion and Asana", "Comparison of Notion and Asana"),
        ("Should I rent or buy?", "Should I rent or buy?"),
        ("Write a short, friendly note to my neighbour, no emojis", "Short, friendly note to my neighbour"),
        ("sort, scan and label old photos", "Sort, scan and label old photos"),
        ("Make a $2,000 budget (monthly) for a student", "$2,000 budget (monthly) for a student"),
        ("build a garden shed", "Build a garden shed"),
        ("Autumn fair: poster deadlines", "Autumn fair: poster deadlines"),
        (
            "List the habits that separate the most patient of amateur astronomers and the least patient ones",
            "Habits that separate the most patient of amateur astronomers…",
        ),
        ("build a reading list", "Reading list"),
        ("Make a stretching routine for me", "Stretching routine"),
        ("I need help choosing a tent", "Choosing a tent"),
        ("Which is better, gas or induction?", "Which is better, gas or induction?"),
        ("Steps to wash, dry, and fold wool", "Steps to wash, dry, and fold wool"),
        ("List the oldest inns in the U.K.", "Oldest inns in the U.K."),
        ("The cellar floods each spring. What should we do?", "The cellar floods each spring"),
        (
            "Give me the arguments for keeping hens in a small town garden rather than buying eggs at the market",
            "Arguments for keeping hens in a small town garden",
        ),
        ("Propose moi des recettes sans four", "Propose moi des recettes sans four"),
        ("你好，请写一首关于秋天的诗", "你好，请写一首关于秋天的诗"),
        (
            "Hola, necesito una lista de juegos para una fiesta infantil, pero que no hagan falta materiales",
            "Hola, necesito una lista de juegos para una fiesta infantil",
        ),
        ("Draft a launch plan for [PRODUCT]", "Launch plan for [PRODUCT]"),
        ("Invent four names for a tavern", "Four names for a tavern"),
        ("pick up the banjo", "Pick up the banjo"),
        ("to do list for a house move", "To do list for a house move"),
        ("Can I freeze rice?", "Can I freeze rice?"),
        ("I'm planning to open a bakery", "Open a bakery"),
        ("tell me how to darn a sock", "How to darn a sock"),
        ("You will write a poem about rain", "Poem about rain"),
        ("give me a list of", "Give me a list of"),
        ("iPhone tips", "iPhone tips"),
        ("plan a week in Crete", "A week in Crete"),
        ("For a class of 30, create a quiz on volcanoes", "Quiz on volcanoes"),
        ("Our gutters keep overflowing. How do we fix that?", "Our gutters keep overflowing"),
        (
            "Write a blog post about composting that explains why a small city flat is no obstacle to it",
            "Blog post about composting",
        ),
        (
            "Suggest team activities for a remote company with a great many employees in eleven different time zones",
            "Team activities for a remote company with a great many employees",
        ),
        ("京都の3日間の旅程", "京都の3日間の旅程"),
        ("", "Untitled"),
        ("?!", "Untitled"),
    ],
)
def test_the_title_names_the_result_and_ends_with_a_phrase(text, title):
    assert router.classify_sync(text).title == title


@pytest.mark.parametrize("text", ["x" * 5000, "barn " * 999, "旅" * 999, f'write "{"la " * 99}"'], ids=lambda t: t[:8])
def test_words_with_no_place_to_stop_are_visibly_cut(text):
    output = router.classify_sync(text)
    assert len(output.title) <= 80
    assert "…" in output.title
    assert len(output.request) <= 240


def test_endless_preambles_are_parsed():
    assert router.classify_sync("if a, " * 330).title.startswith("If")
    assert router.classify_sync("you will " * 220).title.startswith("You will")


def test_a_title_holds_no_control_codes():
    assert router.classify_sync("list red\x1b\u202e\tfruits").title == "Red fruits"
