"""Find the text that a host put around the person's words."""

import re
from collections.abc import Iterator, Sequence

from router.text.scan import lines, matches, search

Span = tuple[int, int]

_TAG = re.compile(r"<(/?)([A-Za-z][\w:-]{0,40})(?:\s[^<>\n]{0,200})?>")
_HOST_TAG = re.compile(
    r"system|reminder|context|environment|[_-]instruction|metadata|memor|attach|additional|^ide[_-]"
    r"|^(?:local-)?command-|^(?:current|open|active|workspace|editor|session|page|user|tool|git)_"
    r"|(?:^|[_-])(?:hook|skill)$|^(?:hook|skill)s?[_-](?:feedback|output|result|message|error|content|format|listing)"
    r"|[_-]skills$|^task[_-]notification|^(?:conversation|chat|previous|prior)_|^(?:conversation|compact\w*)-summary"
)
# People tag a meeting's transcript too, so these are the host's only around a chat with an assistant.
_CHAT_TAG = re.compile(r"transcript|conversation|history")
_CHAT = re.compile(
    r"""^\W{0,4}(?:user|human|assistant|ai)[*\]]{0,2}[:>\]]|\brole\W{1,4}(?:user|assistant)""", re.I | re.M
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

_TAIL = 4000
_BRACKET = re.compile(r"\[(?:[^\[\]]|\[[^\[\]]*+\])*+\]")
_LABEL = r"(?!(?i:bug|todo|task|fix|request|question|issue|edit|update|ps|btw|error)\b)[A-Z][\w -]{1,30}+:"
_LABELLED = re.compile(rf"\[{_LABEL}")
_RULE_HEADING = r"(?:\w+ )?(?:strict|rules?|instructions?|guidelines?|polic(?:y|ies)|guardrails?|directives?)\b"
# What a host says of every reply, and a person seldom says of one piece of work.
_STANDING_RULE = (
    r"\b(?:answers?|respon(?:d|ses?)|repl(?:y|ies)|cite|reveal|invent|fabricate|hallucinate|make up"
    r"|the user|you are an?|(?:given|provided|supplied|attached) \w+|be (?:concise|brief)"
    r"|(?:return|output) (?:\w+ ){0,2}(?:json|markdown|sql|code|text))\b"
)
_HOST_BRACKET = re.compile(
    rf"""\[(?={_LABEL})(?i:{_RULE_HEADING}|{_HEADING}|(?:response|reply|answer)\b|(?s:.*){_STANDING_RULE})"""
    r"|\[(?:(?:Always|Only) )?(?i:respond|reply|answer) (?i:only|in|using|strictly)\b"
)
# "Change the banner to [Rules: be kind]": the sentence needs its bracket.
_UNFINISHED = re.compile(
    r"(?:[:=]|\b(?:to|as|with|like|from|of|in|for|is|be|the|a|says?|reads?|shows?|add|remove|explain))[ \t]*\Z",
    re.I,
)

_CONVERSATION = r"(?:chat|conversation|session|thread)"
_EARLIER = r"(?:previous|earlier|prior|last)"
_SUMMARY = re.compile(
    rf"""\W{{0,4}}(?:this\ {_CONVERSATION}\ (?:is\ being\ |is\ a\ |is\ |was\ |has\ been\ )?
            (?:continu|resum|compact|summari[sz])\w+[^\n]{{0,80}}\b(?:{_EARLIER}|context|summary)
      | (?:here\ is\ a\ )?summary\ of\ (?:the\ )?(?:{_EARLIER}\ {_CONVERSATION}|{_CONVERSATION}\ (?:so\ far|to\ date))
      | (?:{_EARLIER}\ )?{_CONVERSATION}\ (?:summary|so\ far)\W{{0,3}}(?::|$))""",
    re.I | re.X | re.M,
)
_SUMMARY_LINE = re.compile(
    r"[ \t]|[-*•#|<]|\d+[.)] |[A-Z]\w*(?: [A-Z]\w*| and| of){0,4}:|.{0,200}\b(?:[Tt]he (?:user|assistant) "
    r"(?:\w+ed|ha[sd]|wants|then|said)\b|(?:where (?:we|it|you) left (?:it )?off|full transcript))"
)
_HOOK_OR_SKILL = re.compile(
    r"(?P<hook>[A-Z][\w:]{2,40} hook (?:feedback|success|additional context):)|Base directory for this skill: "
)
_HOOK_END, _SKILL_END = re.compile(r"\n[^\S\n]*+\n"), re.compile(r"\nARGUMENTS:")


def own_spans(text: str, prefixes: Sequence[str]) -> list[Span]:
    """The stretches of `text` that the host did not inject."""
    spans = [(0, len(text))]
    if "<" in text:
        spans = without(spans, sorted(_tagged(text)))
    if "[" in text and "\n" in text:
        spans = without(spans, [line.span() for line in matches(_CONTEXT_LINE, text, 0, len(text))])
    for index, (start, end) in enumerate(spans):
        start = _after_prefixes(text, _after_preamble(text, start, end), end, prefixes)
        if start < end:
            spans = [(start, end), *spans[index + 1 :]]
            return without(spans, _closing_rules(text, spans)) if "]" in text else spans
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
    opened: dict[str, re.Match[str]] = {}
    for tag in matches(_TAG, text, 0, len(text)):
        name = tag[2].lower()
        if _WRAPPER_TAG.fullmatch(name):
            yield tag.span()
        elif tag[1] and name in opened:
            (start, inside), end = opened.pop(name).span(), tag.end()
            if not _HOST_TAG.search(name) and not _CHAT.search(text[inside : min(inside + _TAIL, end)]):
                continue
            # Markup in the middle of a sentence is what the person is talking about.
            if "remind" in name or _at_edge(text[max(start - 8, 0) : start][::-1]) or _at_edge(text[end : end + 8]):
                yield start, end
        elif not tag[1] and tag[2] in (name, name.upper()) and (_HOST_TAG.search(name) or _CHAT_TAG.search(name)):
            opened.setdefault(name, tag)


def _at_edge(beside: str) -> bool:
    return beside.lstrip(" \t")[:1] in "\r\n<>"


def _closing_rules(text: str, spans: list[Span]) -> list[Span]:
    """The run of labelled brackets after the person's words, if a host wrote any of them."""
    start, end = next((start, end) for start, end in reversed(spans) if text[start:end].strip())
    first, run, hosts = spans[0][0], list[Span](), False
    for bracket in reversed(list(_BRACKET.finditer(text, max(start, end - _TAIL), end))):
        opens, by_host = bracket.start(), bool(_HOST_BRACKET.match(bracket[0]))
        if opens == first or text[bracket.end() : end].strip() or not (by_host or _LABELLED.match(bracket[0])):
            break
        if _UNFINISHED.search(text, max(first, opens - 16), opens):
            break
        run.insert(0, bracket.span())
        end, hosts = opens, hosts or by_host
    return run if hosts else []


def _after_preamble(text: str, start: int, end: int) -> int:
    """Where the person's words begin after a hook's output, a skill or a summary of the chat. With none, `start`."""
    at = _BLANK.match(text, start, end).end()  # type: ignore[union-attr]
    if opening := _HOOK_OR_SKILL.match(text, at, end):
        found = search(_HOOK_END if opening["hook"] else _SKILL_END, text, opening.end(), end)
        return found.end() if found and text[found.end() : end].strip() else start
    if not _SUMMARY.match(text, at, end):
        return start
    announced = True
    for line in lines(text, at, end):
        if words := line.strip():
            if not announced and not _SUMMARY_LINE.match(line):
                return at
            announced = words[0] == "#" or words.rstrip("*]").lower().endswith((":", "summary"))
        at += len(line) + 1
    return start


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
