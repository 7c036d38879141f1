"""Compare a question with the person's earlier ones, to tell a repeat from a new question on the same topic."""

import re
from collections.abc import Sequence

from router.classifier.lexicon import similarity
from router.text.clauses import LEAD_INS
from router.text.clean import Message, clean
from router.text.history import Exchange
from router.text.word_lists import Words
from router.turn.moods import WANTS_WORDS, read_moods
from router.turn.rules.vocabulary import AUXILIARY, DETERMINER, PRONOUN, WH_WORD

_FUNCTION_WORDS = Words(
    LEAD_INS,
    AUXILIARY,
    DETERMINER,
    PRONOUN,
    WH_WORD,
    """
    to, of, in, on, at, for, with, from, by, as, about, be, been, being, me, us, them, if, whether, not, get, got,
    it's, that's, i'm, here, one, ones, again, though, tho, still, really, exactly, even, ever, idea, tell, know,
    explain, mean, need, want, come, up, out, like, vs, than, going, way, thing, right, back, all, too, supposed
    """,
)
_SOUGHT = {
    sort: re.compile(rf"\b{Words(words)}\b")
    for sort, words in {
        "reason": "why, how come, reason, cause, causing, causes, purpose, point of",
        "amount": "how much, how many, how big, how large, how far, price, cost, costs, number of, size, limit",
        "time": "when, what time, how long, how soon, how often, what day, what date, deadline",
        "place": "where, where's, which file, what file, which folder, what folder, location",
        "person": "who, who's, whose",
        "manner": "how, how's, way to, steps",
        "thing": "what, what's, which, explain",
    }.items()
}
_REPORTS_WORK = re.compile(r"i've |done\b|(?:i )?\w+ed\b")
_ENDINGS = ("ation", "ence", "ing", "ent", "ion", "ed", "es", "ly", "al", "s", "e", "y")
_LONGEST_QUESTION = 1000
_STEM_LETTERS = 6
_MOST_WORDS = 12
_RELATED = 0.5


def earlier_questions(said: Sequence[str]) -> list[str]:
    """Those of the person's messages that ask something, cleaned and oldest first, for the LLM."""
    return [question.request for question in reversed(_questions(said))]


def repeat_features(message: Message, exchange: Exchange) -> list[str]:
    """How the message differs from the closest earlier question. There are none if no earlier one is related."""
    if not (questions := _questions(exchange.said)):
        return []
    if _says(message) in map(_says, questions):
        # "Why?" asked twice is about two different answers.
        return ["verbatim"] if len(message.whole.words) > 2 else []
    new = _content(message)
    near, earlier = max(((_nearness(new, _content(each)), each) for each in questions), key=lambda pair: sum(pair[0]))
    if max(near, default=0) < _RELATED:
        return []
    back, asked, asks = _nearness(_content(earlier), new), _sought(earlier), _sought(message)
    fresh = {_stem(word) for word, nearness in zip(new, near, strict=True) if nearness < _RELATED}
    reply = clean(exchange.assistant[:_LONGEST_QUESTION]).whole.words
    signs = {
        "related": True,
        **{f"at most {count} new words": len(fresh) <= count for count in range(3)},
        **{f"keeps {share}": sum(back) >= share * len(back) for share in (0.25, 0.5, 0.75)},
        "no other words": min(near) == 1,
        "seeks the same": asked == asks,
        "seeks another thing": asked != asks and not {asked, asks} & {"whether", "thing"},
        "turns to yes or no": asks == "whether" != asked,
        # "How much is hosting?" and then "how much is a domain?": the frame stays and the topic changes.
        "swaps a word": message.whole.words[:2] == earlier.whole.words[:2] and max(min(near), min(back)) < 1,
        "takes up the reply": not fresh.isdisjoint(map(_stem, reply)),
        "follows at once": earlier.original == exchange.user,
        "got work for an answer": earlier.original == exchange.user and bool(_REPORTS_WORK.match(" ".join(reply[:2]))),
    }
    return [sign for sign, present in signs.items() if present]


def _questions(said: Sequence[str]) -> list[Message]:
    messages = (clean(text) for text in said if len(text) <= _LONGEST_QUESTION)
    return [each for each in messages if not WANTS_WORDS.isdisjoint(mood.force for mood in read_moods(each.clauses))]


def _says(message: Message) -> list[str]:
    """Its words, with names and numbers as typed."""
    whole = message.whole
    return [token[0] if word.isupper() else word for word, token in zip(whole.words, whole.tokens, strict=True)]


def _content(message: Message) -> list[str]:
    """Its last few distinct content words."""
    words = (word.strip("`\"'").removesuffix("'s") for word in _says(message) if word not in _FUNCTION_WORDS)
    return list(dict.fromkeys(words))[-_MOST_WORDS:]


def _nearness(words: Sequence[str], others: Sequence[str]) -> list[float]:
    """For each word, from 0 to 1, how near the nearest of the others is. Two forms of one word are the same."""
    stems = set(map(_stem, others))
    return [1.0 if _stem(word) in stems else max([0.0, *(similarity(word, each) for each in others)]) for word in words]


def _stem(word: str) -> str:
    ending = next((each for each in _ENDINGS if word.endswith(each) and len(word) - len(each) > 2), "")
    return word.removesuffix(ending)[:_STEM_LETTERS] if word.isalpha() else word


def _sought(message: Message) -> str:
    """The sort of answer that a question is after: "how much" and "what is the price" want the same."""
    return next((sort for sort, pattern in _SOUGHT.items() if pattern.search(message.whole.text)), "whether")
