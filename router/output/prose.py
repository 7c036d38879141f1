"""Whether a prompt asks for one piece of prose, which has no entries to count, date or give fields to."""

import re
from functools import cache

from router.output.word_lists import PLAN
from router.text.clean import Message
from router.text.word_lists import Words

PROSE = Words("""
    email, mail, letter, essay, story, poem, sonnet, haiku, limerick, song, rap, post, article, blog, tweet, caption,
    message, note, memo, speech, toast, reply, response, report, summary, review, bio, resume, ad, advert, script,
    advertisement, announcement, release, notice, paragraph, description, apology, complaint, eulogy, policy, scene,
    dialogue, monologue, statement, update, blurb, newsletter, invitation, narrative, pitch, copy, joke, riddle,
    obituary, application, vows, warning, piece, proposal, testimonial, recommendation, introduction, manifesto, ode
""")
_WRITING = Words("write, draft, compose, create, generate, craft, make, need, prepare, give, rewrite")


def wants_prose(message: Message) -> bool:
    if PROSE.isdisjoint(message.whole.words):
        return False
    ordered, bare = _prose()
    clauses = message.clauses
    return bool(bare.match(clauses[0].text)) or any(
        ordered.match(clause.text) for clause in clauses if not PROSE.isdisjoint(clause.words)
    )


@cache
def _prose() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """One piece of prose as the object of an order ("write a short email"), and as a bare phrase ("staff email")."""
    length = "NUM (?:word|page|line|paragraph|sentence|minute|second)"
    modifier = rf"(?:(?={length})|(?!(?:of|for|in|on|to|with|about|from|{PLAN}|list|NUM) ))\S+ "
    several = rf"(?:\w+ )?(?:{PLAN}|sequence|series|drip|flow|ideas|titles|topics|lines)|marketing|writing|a|per"
    piece = rf"{PROSE}(?!\S)(?! (?:{several})\b)"
    order = rf"(?!your? )(?:\S+ ){{0,6}}?{_WRITING} (?:me |us )?"
    return (
        re.compile(rf"{order}(?:(?:an?|the|my|our|one|this) (?:{modifier}){{0,4}}?{piece}|(?<=write ){piece})"),
        re.compile(rf"(?:an? )?(?:{modifier}){{0,2}}?{piece}(?= (?:to|for|about|on|that|from|\w+ing)\b|$)"),
    )
