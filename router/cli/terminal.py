"""Write to the terminal so that users' text stays text."""

import re
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

# Control codes, the line separators, what reorders text for display, and bytes that were not UTF-8.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(text: str) -> str:
    """The text with whatever a terminal would obey spelled out, as in `\\x1b`. Tabs and line breaks stay."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def harmless_json(encoded: str) -> str:
    """The same JSON, with the escapes that JSON leaves optional and a terminal or `splitlines` needs."""
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", encoded)


def print_json(encoded: str) -> None:
    """JSON goes out as UTF-8 whatever the locale."""
    sys.stdout.flush()
    sys.stdout.buffer.write(harmless_json(encoded).encode() + b"\n")
    sys.stdout.buffer.flush()


def tell(message: str) -> None:
    """Print what is not a result, on standard error."""
    print(harmless(message), file=sys.stderr, flush=True)


def console(*, stderr: bool = False) -> "Console":
    """A Rich console that reads no markup or emoji codes in strings. Pass users' text through `harmless`."""
    from rich.console import Console

    class PipeConsole(Console):
        def on_broken_pipe(self) -> None:
            # Rich would exit with 1, which here means that a row failed.
            raise BrokenPipeError

    return PipeConsole(stderr=stderr, markup=False, emoji=False, highlight=False)
