"""Find the text that a host put around the person's words."""

import re
from collections.abc import Iterator, Sequence

Span = tuple[int, int]

_TAG = re.compile(r"<(/?)([A-Za-z][\w:-]{0,40})(?:\s[^<>\n]{0,200})?>")
_HOST_TAG = re.compile(
    r"system|reminder|context|environment|[_-]instruction|metadata|memor|attach|additional|^ide[_-]"
    r"|^(?:local-)?command-|^(?:current|open|active|workspace|editor|session|page|user|tool|git)_"
)
_WRAPPER_TAG = re.compile(r"user[_-]?(?:query|message|request|input|prompt)|query|task|user|instructions?")

_CLOCK = r"\d{1,2}:\d\d(?::\d\d)?(?:\.\d+)?(?: ?[ap]m)?(?: ?(?:z|utc|gmt|[+-]\d\d:?\d\d))?"
_DATE = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4},?[ t])?"
_STAMP = rf"[\[(]?{_DATE}{_CLOCK}[\])]?"
_NOT_A_LEVEL = r"(?!\w{0,30}(?:error|exception|warn|info|debug|trace|fatal|critical))"
_SPEAKER = rf"{_NOT_A_LEVEL}(?:<[\w .-]{{1,30}}>|@?[\w.-]{{1,30}}(?: (?-i:[A-Z])[\w.-]{{0,30}})?:(?!\S))"
_NAME = r"[\w.-]{1,30}+(?: (?-i:[A-Z])[\w.-]{0,30}+)?"
# People bracket their own words too, so a bracket is the host's only under such a heading, or as a field before them.
_HEADING = (
    r"(?:context|system|user|page|current|active|open|selected|selection|viewing|image|attach|file|screenshot|session"
    r"|channel|thread|time|date|from|sent|source|url|route|cwd|branch|workspace|project|editor|ide|env|meta|host"
    r"|reminder|memory|mode|model|locale|request interrupted|pasted text|auto)(?:s|ed|ments?|stamp|data|ironment)?\b"
)
_CONTEXT = rf"\[{_HEADING}[^\[\]\n]{{0,1000}}+\](?![(\w])"
_NOT_A_REQUEST = r"(?!bug|todo|task|fix|request|question|issue)"
_FIELD = rf"\[{_NOT_A_LEVEL}{_NOT_A_REQUEST}[a-z][\w -]{{1,30}}+[:=][^\[\]\n]{{1,1000}}+\](?=\s++\S)"
_PREFIX = re.compile(
    rf"""use\ [\w./-]{{1,80}}\.md\s?:
      | <@[\w!&]{{1,30}}>[,:]? | @[\w-]{{1,40}}+[,:]?(?!\S)
      | (?-x:{_CONTEXT}|{_FIELD})
      | (?-x:{_STAMP}[ -]{{1,3}}{_SPEAKER}|{_NAME} [\[(]{_DATE}{_CLOCK}[\])]:)""",
    re.I | re.X,
)
_CONTEXT_LINE = re.compile(rf"^[ \t]{{0,8}}{_CONTEXT}[ \t\r]*+$", re.I | re.M)
_STAMPED_LINE = re.compile(rf"\n{_STAMP}", re.I)
_BLANK = re.compile(r"\s*")


def own_spans(text: str, prefixes: Sequence[str]) -> list[Span]:
    """The stretches of `text` that the host did not inject."""
    spans = [(0, len(text))]
    if "<" in text:
        spans = without(spans, sorted(_tagged(text)))
    if "[" in text and "\n" in text:
        spans = without(spans, [line.span() for line in _CONTEXT_LINE.finditer(text)])
    for index, (start, end) in enumerate(spans):
        start = _after_prefixes(text, start, end, prefixes)
        if start < end:
            return [(start, end), *spans[index + 1 :]]
    return []


def without(spans: list[Span], holes: list[Span]) -> list[Span]:
    """`spans` less `holes`. Both are in order of their starts; holes may overlap."""
    kept, hole = [], 0
    for start, end in spans:
        while hole < len(holes) and holes[hole][0] < end:
            if holes[hole][0] > start:
                kept.append((start, holes[hole][0]))
            start = max(start, holes[hole][1])
            if start > end:
                break
            hole += 1
        if start < end:
            kept.append((start, end))
    return kept


def _tagged(text: str) -> Iterator[Span]:
    """A host's tagged blocks whole, and just the tags of one that wraps the person's words."""
    opened: dict[str, int] = {}
    for tag in _TAG.finditer(text):
        name = tag[2].lower()
        if _WRAPPER_TAG.fullmatch(name):
            yield tag.span()
        elif tag[1] and name in opened:
            start, end = opened.pop(name), tag.end()
            # Markup in the middle of a sentence is what the person is talking about.
            if "remind" in name or _at_edge(text[max(start - 8, 0) : start][::-1]) or _at_edge(text[end : end + 8]):
                yield start, end
        elif not tag[1] and (tag[2].islower() or tag[2].isupper()) and _HOST_TAG.search(name):
            opened.setdefault(name, tag.start())


def _at_edge(beside: str) -> bool:
    return beside.lstrip(" \t")[:1] in "\r\n<>"


def _after_prefixes(text: str, start: int, end: int, prefixes: Sequence[str]) -> int:
    while True:
        start = _BLANK.match(text, start, end).end()  # type: ignore[union-attr]
        if prefixes and (lengths := [len(p) for p in prefixes if _starts_with(text, start, end, p)]):
            start += max(lengths)
        elif (found := _PREFIX.match(text, start, end)) and not _is_log(text, found):
            start = found.end()
        else:
            return start


def _starts_with(text: str, start: int, end: int, prefix: str) -> bool:
    stop = start + len(prefix)
    splits_a_word = prefix[-1].isalnum() and text[stop : stop + 1].isalnum()
    return stop <= end and text[start:stop].lower() == prefix.lower() and not splits_a_word


def _is_log(text: str, prefix: re.Match[str]) -> bool:
    """One stamped line is a chat client's; several are a pasted log."""
    stamped = _STAMPED_LINE.match("\n" + prefix[0].lstrip())
    return bool(stamped and _STAMPED_LINE.search(text, prefix.end(), prefix.end() + 400))
