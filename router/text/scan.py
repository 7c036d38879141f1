"""Work through a long text a little at a time.

One call to `re` or `str` keeps the interpreter's lock until it ends, so it stalls an event loop from any thread.
"""

import re
from collections.abc import Iterable, Iterator

REACH = 2000
"""In a long text, a match of up to this many characters is always found."""
_WINDOW = 2 * REACH


def chunks(text: str) -> Iterator[str]:
    return (text[start : start + _WINDOW] for start in range(0, len(text), _WINDOW))


def lines(text: str, start: int, end: int) -> Iterator[str]:
    """`text[start:end].split("\\n")`."""
    while (cut := text.find("\n", start + _WINDOW, end)) >= 0:
        yield from text[start:cut].split("\n")
        start = cut + 1
    yield from text[start:end].split("\n")


def matches(pattern: re.Pattern[str], text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    """`pattern.finditer`, in overlapping windows. They also keep a pattern that backtracks to linear time."""
    while end - start > _WINDOW:
        stop = start + REACH
        for seen in pattern.finditer(text, start, start + _WINDOW):
            if seen.start() >= stop:
                break
            # `$`, `\b` and look-aheads take the window's edge for the end, so the whole text has the last word.
            if seen.start() >= start and (found := pattern.match(text, seen.start(), end)):
                yield found
                start = found.end()
        start = max(start, stop)
    yield from pattern.finditer(text, start, end)


def search(pattern: re.Pattern[str], text: str, start: int, end: int) -> re.Match[str] | None:
    """The first of `matches`."""
    if end - start <= _WINDOW:
        return pattern.search(text, start, end)
    return next(matches(pattern, text, start, end), None)


def blanked(text: str, found: Iterable[re.Match[str]]) -> str:
    """The text with spaces where these matches stood, so that offsets hold."""
    kept, start = [], 0
    for match in found:
        kept.append(text[start : match.start()].ljust(match.end() - start))
        start = match.end()
    return "".join([*kept, text[start:]])
