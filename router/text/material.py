"""Find pasted material: code, errors, logs and quoted lines."""

import re
from collections.abc import Iterator
from typing import NamedTuple


class Material(NamedTuple):
    """A pasted block: `kind` is "error", "log", "code" or "quote"."""

    kind: str
    start: int
    end: int


# A line's kind shows in its first characters, and the bound keeps the time linear.
_GLANCE = 240

_FENCE = re.compile(r"`{3,}|^~{3,}", re.M)

_ERROR_LINE = re.compile(
    r"""Traceback\ \(most | File\ "[^"]+",\ line\ \d | at\ \S.*(?::\d+\)?|\(\S+\))$
      | (?:Uncaught\ |Unhandled\ |Caused\ by:\ |E\ +)?(?:\(in\ promise\)\ )?
        [\w.$]*(?:Error|Exception|Rejection)(?:\ ?\[\w+\])?(?::|$)
      | Exception\ in\ thread | Unhandled\ (?:Runtime|exception|promise) | Segmentation\ fault
      | (?i:error|fatal(?:\ error)?|panic)(?:\[\w+\]|\ [A-Z]*\d+(?:\ \(\w+\))?)?: | (?:---\ )?FAIL(?:ED|URE)?[ :]+\S*[./:_]
      | npm\ (?:ERR!|error) | thread\ '.*'\ panicked | \S+[:(]\d+[:,]?\d*\)?:?\ (?:-\ )?(?:fatal\ )?error
      | (?:ba|z)?sh:\ | \S+:\ .*(?:command\ not\ found|No\ such\ file|Permission\ denied) | make(?:\[\d\])?:\ \*
      | Failed\ to\ (?:compile|load\ resource) | Module\ not\ found: | [❌✗✖×]\ """,
    re.X,
)
_LOG_LINE = re.compile(
    r"""\[?\d{4}[-/]\d\d[-/]\d\d[ T]\d | \[?\d\d:\d\d:\d\d | [A-Z][a-z]{2}\ +\d+\ \d\d:\d\d:
      | \[?(?:INFO|DEBUG|WARN(?:ING)?|ERROR|TRACE|CRITICAL)(?:[\]:]|\ +[^A-Z\s]) | \[[\w.:/-]+\]\ \S.*[:=\d]
      | npm\ (?:WARN|warn|notice) | (?:hint|warning|remote|Warning):\ | [$❯➜]\ | PS\ \w:\\ | >>>[ ]
      | \S+@\S+(?::|\ )\S*\ ?[$%\#]\ | [\u2500-\u259f⎿] | (?:GET|POST|PUT|DELETE)\ \S+\ \d{3}""",
    re.X,
)
_CODE_LINE = re.compile(
    r"""(?:async\ )?(?:def|func|fn|function)\ [\w.]*\ ?\( | class\ \w+\ ?[(:{] | (?:const|let|var)\ [\w{\[].*=
      | import\ (?:[\w.]+$|.*\ from\ ['"]) | from\ [\w.]+\ import\ | \#include | // | /\* | @@\ | diff\ --git
      | [\])}] | </?[a-zA-Z][^>]*>.*>$ | </?\w[^>]*>$ | "[\w -]+":\ | SELECT\ .*\ FROM\ | [\w.\[\]]+\ [:+]?=\ \S+$
      | [\w.]+\(.*\);?$ | .*(?:\{|\);|\};|=>)$ | .*=.*;$""",
    re.X,
)
_FAILURE = re.compile(
    r"Traceback|\w(?:Error|Exception)\b|\bERR|\bFAIL|\b(?:[Ee]rror|[Ff]atal|FATAL|panic|[Ff]ailed)\b(?![.,=)])"
)
# Where the person goes on typing on the line that they pasted.
_OWN_WORDS = re.compile(
    r"(?:[.,;?)'\"]|\s-+|\s<-+)\s+(?=(?:what|why|how|any idea|can you|could you|please(?! (?:try|check|run|see|"
    r"install|update|use|contact))|pls|fix|is (?:this|that|it)|should i|explain|help|i (?:get|got|keep|see))\b)"
    r"|\s(?=(?:what(?:'s| is| does)|why (?:is|does|do|am)|how (?:do|can) i|can you|any ideas?)\b)",
    re.I,
)
_PROSE = re.compile(r"(?:[A-Za-z']+,? ){5}")
_SYMBOL = re.compile(r"[:=({\[<>$/;❌✗✖×❯➜⎿\u2500-\u259f]|[A-Z]{3}|[A-Z]\w+ (?:fault|to|in)|Error|Exception")


def find_material(text: str, start: int, end: int) -> list[Material]:
    """The pasted blocks in `text[start:end]`, in order."""
    if text.find("\n", start, end) < 0 and not _SYMBOL.search(text, start, end) and "```" not in text[start:end]:
        return []
    blocks: list[Material] = []
    while fence := _FENCE.search(text, start, end):
        blocks.extend(_unfenced(text, start, fence.start()))
        closing = text.find(fence[0], fence.end(), end)
        start = end if closing < 0 else closing + len(fence[0])
        failed = _shows_failure(text, fence.end(), start)
        blocks.append(Material("error" if failed else "code", fence.start(), start))
    blocks.extend(_unfenced(text, start, end))
    return blocks


def _shows_failure(text: str, start: int, end: int) -> bool:
    """Code may mention errors, so a fenced block needs a line that is one."""
    lines = (line.strip()[:_GLANCE] for line in _ends(text, start, end).split("\n"))
    return any(_line_kind(line) == "error" for line in lines if line)


def _ends(text: str, start: int, end: int) -> str:
    return text[start:end] if end - start < 4000 else f"{text[start : start + 2000]}\n{text[end - 2000 : end]}"


def _line_kind(line: str) -> str | None:
    if _ERROR_LINE.match(line):
        return "error"
    if _LOG_LINE.match(line):
        return "error" if _FAILURE.search(line) else "log"
    if line[0] == ">":
        return "quote"
    if _CODE_LINE.match(line) and not _PROSE.match(line):
        return "code"
    return None


def _unfenced(text: str, start: int, end: int) -> Iterator[Material]:
    block: Material | None = None
    for raw in text[start:end].split("\n"):
        line = raw.strip()
        first, start = start, start + len(raw) + 1
        if not line:
            continue
        kind = _line_kind(line[:_GLANCE])
        if kind is None and block and raw[0] in " \t" and not _PROSE.match(line[:_GLANCE]):
            kind = block.kind
        stop = first + len(raw)
        if kind in ("error", "log") and (own := _OWN_WORDS.search(text, max(first, stop - _GLANCE), stop)):
            stop = own.end()
        if kind and block:
            block = Material("error" if kind == "error" else block.kind, block.start, stop)
        elif kind:
            block = Material(kind, first, stop)
        if block and (kind is None or stop < first + len(raw)):
            yield block
            block = None
    if block:
        yield block
