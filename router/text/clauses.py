"""Split folded text into words and clauses, once, for every later tier.

Names, numbers and inline material become the upper-case words NAME, NUM, URL, CODE and QUOTE, so
no rule fires on the "fix" in a file name or the question in a quotation. A slash
command becomes the word "/" and its name.
"""

import re
import unicodedata
from dataclasses import dataclass

from router.text.word_lists import Words

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_LETTER = rf"(?:[^\W_{_UNSPACED}]|[\u0300-\u036f\u200b])"
# The opening look-ahead spares trying every alternative at each space.
_TOKEN = re.compile(
    rf"""(?!\ )(?:[a-z]++(?=[ ,\n]|[.?!:](?:\s|$)|$)
      | \[pasted\ [a-z]+\] | (?<![a-z])`[^`\n]{{1,300}}+` | (?<!\d)"[^"]{{1,400}}+"
      | (?<!\w)'(?!(?:cause|em|til|bout)\b)\w[^\n]{{0,200}}?'(?!\w)
      | (?:https?://|www\.)\S*[^\s.,;:!?)] | [ei]\.[ge]\. | (?:vs|etc|approx|mr|mrs|dr|st)\.
      | \d++(?:[.,:]\d+)*(?![\w/]) | (?<!\w)(?:--|[@/~$\#]|\.(?<!\.\.)/?)[a-z_][\w/-]*(?:\.[\w/-]+)*
      | (?a:[\w-]{{1,60}}+(?:(?:(?:\.|/(?=\S{{0,80}}[./]\w)|::)[\w-]++)+(?:\(\))?|\(\))|[a-z\d]*+_\w*)
      | {_LETTER}+(?:'[a-z]+)? | [{_UNSPACED}] | [.?!]+ | [,;:\n] | (?<=\s)-++>?(?=\s)
      | [\u2600-\u27bf\U0001f300-\U0001faff])""",
    re.X,
)
_COMMAND = re.compile(r" ?/([a-z]{2,20})(?:@\w+)?(?![\w/-]|\.\w)")
_STRETCHED = re.compile(r"([a-z])\1\1+")
_OFTEN_MISTYPED = Words("""
    continue, proceed, explain, please, thanks, update, create, remove, delete, change, implement, refactor, commit,
    stop, cancel, working, should, what, where, which, how, why, can, the, fix, make
""")


def _slips(word: str) -> set[str]:
    """The word with two letters swapped or, if it is long, one left out; less those that are words too."""
    swapped = {word[:n] + word[n + 1] + word[n] + word[n + 2 :] for n in range(1, len(word) - 1)}
    dropped = {word[:n] + word[n + 1 :] for n in range(1, len(word)) if len(word) > 5}
    return (swapped | dropped) - {"crate", "tanks", "thank", "pleas", "chang", "woking", "reactor", "canel"}


_SPELLINGS = {
    **{slip: word for word in _OFTEN_MISTYPED for slip in _slips(word)},
    **{
        word.replace("'", ""): word
        for word in Words("""
            don't, doesn't, didn't, can't, won't, isn't, aren't, wasn't, weren't, couldn't, wouldn't, shouldn't,
            haven't, hasn't, what's, where's, how's, who's, that's, there's, here's, let's, i'm, i've, you're,
            they're, you've, we've, it'd
        """)
    },
    "u": "you",
    "ur": "your",
    "r": "are",
    "pls": "please",
    "plz": "please",
    "cannot": "can't",
    "okay": "ok",
    "wat": "what",
    "whys": "why",
    "wht": "what",
    "thx": "thanks",
    "ty": "thanks",
    "versus": "vs",
    "vs.": "vs",
    "e.g.": "eg",
    "i.e.": "ie",
    "etc.": "etc",
    "mr.": "mr",
    "dr.": "dr",
    "st.": "st",
}
_SENTENCE_END = frozenset(".?!\n[")
_PAUSE = frozenset(",;:-")

LEAD_INS = Words("""
    ok, k, so, well, also, and, but, then, now, please, just, oh, ah, hmm, hm, um, uh, hey, hi, hello, yes, yeah,
    yep, yup, no, nope, nah, alright, actually, btw, wait, great, cool, thanks, sorry, maybe, finally, lastly,
    kindly, anyway, or, sure, perfect, awesome, lol, ugh, plus, additionally, instead
""")
_JOINERS = Words("and, but, so, then, also, or")
_AFTER_JOINER = Words("can, could, why, please, let's, should, is, are, does, do, did, what's, would, will")
_MAY_OPEN = Words(_AFTER_JOINER, "you")
_MODALS = Words("can, could, would")
_WH_WORDS = Words("what, why, how, where, when, which, who, else, or")


@dataclass(slots=True)
class Clause:
    """A run of words. `text` is what rules read: the words, then " ?" if a question mark closes it."""

    words: list[str]
    tokens: list[re.Match[str]]
    text: str
    lead: list[str]
    """The lead-in words ("ok", "so", "please") and symbols that stood before `words`."""
    asks: bool
    sentence: int

    def word_at(self, offset: int) -> int:
        """The index of the word at this offset of `text`. A space belongs to the word before it."""
        return self.text.count(" ", 0, offset)

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Where `text[start:end]` stands in the folded request."""
        last = len(self.tokens) - 1
        first_word = min(self.text.count(" ", 0, start + 1), last)
        last_word = min(self.text.count(" ", 0, max(end - 1, start)), last)
        return self.tokens[first_word].start(), self.tokens[max(first_word, last_word)].end()

    def part(self, start: int, end: int | None = None) -> "Clause":
        """The words from `start` up to `end`, as a clause."""
        return _clause(self.words[start:end], self.tokens[start:end], [], self.asks, self.sentence)


def _clause(words: list[str], tokens: list[re.Match[str]], lead: list[str], asks: bool, sentence: int) -> Clause:
    return Clause(words, tokens, " ".join(words) + " ?" * asks, lead, asks, sentence)


def joined(clauses: list[Clause]) -> Clause:
    """Several clauses read as one, less their lead-ins."""
    if len(clauses) == 1:
        return clauses[0]
    words = [word for clause in clauses for word in clause.words]
    tokens = [token for clause in clauses for token in clause.tokens]
    return _clause(words, tokens, clauses[0].lead, clauses[-1].asks, clauses[0].sentence)


def split(folded: str) -> tuple[Clause, list[Clause]]:
    """All the words as one clause, and the clauses."""
    words: list[str] = []
    tokens: list[re.Match[str]] = []
    clauses: list[Clause] = []
    start = sentence = 0
    asked = False
    stretched = _STRETCHED.search(folded)

    def close(end: int, asks: bool) -> None:
        nonlocal start
        first = start
        while first < end - 1 and (words[first] in LEAD_INS or not words[first][0].isalnum()):
            first += 1
        if first < end:
            clauses.append(_clause(words[first:end], tokens[first:end], words[start:first], asks, sentence))
        start = end

    command = _COMMAND.match(folded) if "/" in folded[:2] else None
    if command:
        words += "/", command[1]
        tokens += command, command
    for token in _TOKEN.finditer(folded, command.end() if command else 0):
        word = token[0]
        if not word.isalpha() or not word.isascii():
            if word[0] in _SENTENCE_END and (len(word) == 1 or not word[-1].isalnum()):
                asked = "?" in word
                close(len(words), asked)
                sentence += 1
                continue
            if word[0] in _PAUSE and not word[-1].isalnum():
                close(len(words), False)
                continue
            word = _normal(word)
        elif stretched:
            word = _STRETCHED.sub(r"\1", word)
        word = _SPELLINGS.get(word, word)
        asked = False
        if word in _MAY_OPEN and len(words) - start > 1 and _opens_clause(words[-2], words[-1], word):
            close(len(words) - 1, False)
        words.append(word)
        tokens.append(token)
    close(len(words), False)
    return _clause(words, tokens, [], asked, 0), clauses


def _opens_clause(before: str, previous: str, word: str) -> bool:
    """People run clauses together: "it broke and can you look", "it is slow could you check"."""
    if previous in _JOINERS:
        return word in _AFTER_JOINER and (previous != "and" or word not in ("is", "are", "does", "do", "will"))
    return word == "you" and previous in _MODALS and before not in _WH_WORDS and before not in LEAD_INS


def _normal(token: str) -> str:
    first = token[0]
    if token in _SPELLINGS:
        return token
    if first in "\"'":
        return "QUOTE"
    if first == "`":
        return "CODE"
    if token.startswith(("http://", "https://", "www.")):
        return "URL"
    if first.isdigit() and not token[-1].isalpha():
        return "NUM"
    if not token.isascii():
        return "".join(unicodedata.normalize("NFKC", token.replace("\u200b", "")).split()) or "NAME"
    return token if token.replace("'", "").isalnum() else "NAME"
