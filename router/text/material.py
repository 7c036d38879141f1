"""Find pasted material: code, errors, logs and quoted lines."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from router.text.scan import lines, search


class Material(NamedTuple):
    """A pasted block: `kind` is "error", "log", "code" or "quote"."""

    kind: str
    start: int
    end: int


# A line's kind shows in its first characters, and the bound keeps the time linear.
_GLANCE = 240
_EXCERPT = 400

_FENCE = re.compile(r"`{3,}|^~{3,}", re.M)

_ERROR_LINE = re.compile(
    r"""Traceback\ \(most | File\ "[^"]+",\ line\ \d
      | at\ (?:async\ |new\ )?(?:[^\s(]++\ ?\(\S*[.:/]\S*+$|\S*[./]\S*:\d+$)
      | (?:Uncaught\ |Unhandled\ |Caused\ by:\ |E\ +)?(?:\(in\ promise\)\ )?
        [\w.$]*(?:Error|Exception|Rejection)(?:\ ?\[\w+\])?(?::|$)
      | Exception\ in\ thread | Unhandled\ (?:Runtime|exception|promise) | Segmentation\ fault
      | (?i:error|fatal(?:\ error)?|panic)(?:\[\w+\]|\ [A-Z]*\d+(?:\ \(\w+\))?)?:
      | (?:---\ )?FAIL(?:ED|URE)?[ :]++\S*[./:_] | npm\ (?:ERR!|error) | thread\ '.*'\ panicked
      | \S+[:(]\d++[:,]?\d*+\)?:?\ (?:-\ )?(?:fatal\ )?error | (?:ba|z)?sh:\ | make(?:\[\d\])?:\ \*
      | \S++(?<=:)\ .*(?:command\ not\ found|No\ such\ file|Permission\ denied)
      | Failed\ to\ (?:compile\W*$|load\ resource:|resolve\ import) | Module\ not\ found: | [✗✖]\ """,
    re.X,
)
_LOG_LINE = re.compile(
    r"""(?:\[?\d{4}[-/]\d\d[-/]\d\d[ T]|\[|[A-Z][a-z]{2}\ +\d+\ )?\d\d:\d\d:\d\d
      | \[?(?:INFO|DEBUG|WARN(?:ING)?|ERROR|TRACE|CRITICAL)(?:[\]:]|\ +[^A-Z\s]) | \[[\w.:/-]++\]\ (?=\S.*[:=\d])
      | npm\ (?:WARN|warn|notice) | (?:hint|warning|remote|\w*Warning):\ | [$❯➜❌]\ | PS\ \w:\\ | >>>[ ]
      | [\w.-]++@[\w.-]++[: ][^\s$%\#]*+\ ?[$%\#]\ | [\u2500-\u259f⎿] | (?:GET|POST|PUT|DELETE)\ \S+\ \d{3}""",
    re.X,
)
_JSON_OPENING = re.compile(r"""\[?\{ ?["'][\w -]+["'] ?:""")
_CODE_LINE = re.compile(
    r"""(?:async\ )?(?:def|func|fn|function)\ [\w.]*\ ?\( | class\ \w+\ ?[(:{] | \#include | // | /\* | @@[ ]
      | (?:const|let|var)\ (?:mut\ )?(?:\w+(?::.*)?|[{\[].*)\ ?= | import\ (?:[\w.]+$|.*\ from\ ['"])
      | from\ [\w.]+\ import\ | diff\ --git | [\])}](?!\ \w+\ \w) | </?\w[^>]*+>(?:.*>)?$ | "[\w -]+":\ [\["{\dtfn]
      | SELECT\ .*\ FROM\ | [\w.\[\]]++\ [:+]?=\ \S+$ | [\w.]++\(.*\);?$ | .*(?:\{|\);|\};|=>)$ | (?=.*;$).*=""",
    re.X,
)
_FAILURE = re.compile(
    r"Traceback|❌|\w(?:Error|Exception)\b|\bERR|\bFAIL|\b(?:[Ee]rror|[Ff]atal|FATAL|panic|[Ff]ailed)\b(?![.,=)])"
)
_ORDER = "add|change|rename|replace|remove|make|fix|set|put|move|call|revert|undo|explain|write|give|tell|please|pls"
# How a person opens a line, and a program does not.
_PROSE = re.compile(
    rf"(?:[A-Za-z']++,? ){{5}}|(?i:{_ORDER}|what|what's|why|how|can|is|does|should|any|i)(?: (?![=:(<+-])|\??$)"
)
# "Warning: don't touch my config" and "[urgent] set it to 30" only open the way that a log's line does.
_SPEECH = re.compile(
    rf"\S++ (?:(?:{_ORDER}|what|why|how|don't|do not|it's|it is|the|this|is|are|should) |\w++ (?:are|should) )", re.I
)
# Where the person goes on typing on the last line that they pasted.
_OWN_WORDS = re.compile(
    r"""(?:[.,;?)'"]|\s<?-++)\s++(?=(?:
            what|why|how|any\ idea|pls
          | please(?!\ (?:try|check|run|see|install|update|use|contact|report|provide|wait|ensure|enter|specify|note))
          | fix|revert|undo|is\ (?:this|that|it)|does\ (?:this|that|it)|should\ (?:i|we)|explain|help
          | i\ (?:get|got|keep|see))\b)
      | \s(?=(?:what(?:'?s|\ is|\ does)|why\ (?:is|does|do|am)|how\ (?:do|can)\ i|c(?:an|ould)\ you|any\ ideas?
          | when(?:ever)?\ i|is\ slow)\b)""",
    re.I | re.X,
)
_SYMBOL = re.compile(r"[:=({\[<>$/;`~❌✗✖❯➜⎿\u2500-\u259f]|[A-Z](?:[A-Z]{2}|[a-z]++ (?:fault|to|in)|rror|xception)")


def find_material(text: str, start: int, end: int) -> Iterator[Material]:
    """The pasted blocks in `text[start:end]`, in order."""
    if text.find("\n", start, end) < 0 and not search(_SYMBOL, text, start, end):
        return
    fenced = text.find("```", start, end) >= 0 or text.find("~~~", start, end) >= 0
    while fenced and (fence := search(_FENCE, text, start, end)):
        yield from _unfenced(text, start, fence.start())
        closing = text.find(fence[0], fence.end(), end)
        start = _unclosed(text, fence.end(), end) if closing < 0 else closing + len(fence[0])
        failed = _shows_failure(text, fence.end(), start if closing < 0 else closing)
        yield Material("error" if failed else "code", fence.start(), start)
        fenced = closing >= 0
    yield from _unfenced(text, start, end)


def excerpt(text: str, blocks: list[Material]) -> str:
    """The start and the end of the pasted blocks, where an error names its cause. Stored taxonomies depend on it."""
    first, last = blocks[0], blocks[-1]
    if last.end - first.start <= _EXCERPT:
        return "\n".join(text[block.start : block.end] for block in blocks)
    head = text[first.start : min(first.end, first.start + _EXCERPT // 2)]
    return f"{head}\n{text[max(last.start, last.end - _EXCERPT // 2) : last.end]}"


def _unclosed(text: str, start: int, end: int) -> int:
    """Where a fence that was never closed ends: before the first line that a person wrote."""
    for line in lines(text, start, end):
        if _PROSE.match(line.lstrip()[:_GLANCE]) and not line.startswith(("  ", "\t")):
            break
        start += len(line) + 1
    return min(start, end)


def _shows_failure(text: str, start: int, end: int) -> bool:
    """Code may mention errors, so a fenced block needs a line that is one."""
    glances = (line.strip()[:_GLANCE] for line in _ends(text, start, end).split("\n"))
    return any(_line_kind(line, True) == "error" for line in glances if line)


def _ends(text: str, start: int, end: int) -> str:
    return text[start:end] if end - start < 4000 else f"{text[start : start + 2000]}\n{text[end - 2000 : end]}"


def _line_kind(line: str, in_block: bool) -> str | None:
    if _ERROR_LINE.match(line):
        return "error"
    if _LOG_LINE.match(line):
        if not in_block and _SPEECH.match(line):
            return None
        return "error" if _FAILURE.search(line) else "log"
    if line[0] == ">":
        return "quote"
    if not _PROSE.match(line) and _CODE_LINE.match(line):
        return "code"
    return None


def _unfenced(text: str, start: int, end: int) -> Iterator[Material]:
    block: str | None = None
    opened = last_line = closed = start
    for raw in lines(text, start, end):
        line = raw.strip()[:_GLANCE]
        first, start = start, start + len(raw) + 1
        if not line:
            continue
        kind = _line_kind(line, block is not None)
        if kind is None and _JSON_OPENING.match(line) and raw.rstrip()[-1] in "}],":
            kind = "code"
        if kind is None and block and raw[0] in " \t" and not _PROSE.match(line):
            kind = block
        if kind:
            opened, last_line, closed = opened if block else first, first, start - 1
            block = kind if kind == "error" else block or kind
        elif block:
            yield _closed(text, block, opened, last_line, closed)
            block = None
    if block:
        yield _closed(text, block, opened, last_line, closed)


def _closed(text: str, kind: str, start: int, last_line: int, end: int) -> Material:
    commented = kind == "code" and text[last_line:end].lstrip().startswith(("//", "/*", "#"))
    own = None if kind == "quote" or commented else search(_OWN_WORDS, text, last_line, end)
    if own and text.count('"', last_line, own.end()) % 2 == 0:
        end = own.end()
    return Material(kind, start, end)
