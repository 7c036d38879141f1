"""A file's rows as calls, run in order with bounded memory. `batch` and `record` share it."""

import asyncio
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import aclosing
from dataclasses import dataclass
from typing import Any

from router.api import Router, engine_of
from router.arguments import ARGUMENT_NAMES, argument_schemas
from router.cascade.decision import Decision
from router.errors import InputError
from router.files.cells import arguments_of
from router.files.rows import BadRow, Row, field_name, read_rows
from router.files.text import FilePath, name_of
from router.route import Route


@dataclass(frozen=True, slots=True)
class Job:
    """A row's call, or in `problem` why it has none."""

    file: str
    line: int
    id: Any = None
    method: str = "route"
    arguments: Mapping[str, Any] | None = None
    problem: str | None = None

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.line}"


def read_jobs(
    path: FilePath, method_of: Callable[[Row], str], shared: Mapping[str, Any], column: str = "text"
) -> Iterator[Job]:
    """A row's own arguments outrank the `shared` ones. Fields that its call does not take are ignored."""
    file, column = name_of(path), field_name(column)
    for row in read_rows(path, required=(column,), plain_lines=column == "text"):
        if isinstance(row, BadRow):
            yield Job(file, row.line, problem=row.reason)
            continue
        try:
            method = method_of(row)
            names = ARGUMENT_NAMES[method] - {column}
            arguments = {
                **arguments_of(shared, names, argument_schemas()),
                **arguments_of(row.data, names, argument_schemas()),
                "text": row.data[column],
            }
        except InputError as error:
            yield Job(file, row.line, row.data.get("id"), problem=str(error))
        else:
            yield Job(file, row.line, row.data.get("id"), method, arguments)


def check_shared(router: Router, method: str, taxonomy: object, shared: Mapping[str, Any]) -> None:
    """A bad flag is one usage error, not a bad row each. A blank text never reaches the LLM."""
    getattr(router, f"{method}_sync")(*[taxonomy] * (method == "choose"), "", **shared)


def run_jobs(router: Router, jobs: Iterable[Job], taxonomy: object, finish: Callable[[Job, Any], None]) -> None:
    """Hand `finish` each job with its result or its `InputError`, in order."""
    started: deque[Job] = deque()
    unreadable: list[InputError] = []

    def calls() -> Iterator[tuple[str, Mapping[str, Any]]]:
        try:
            for job in jobs:
                started.append(job)
                # A job with a problem has no text, so it fails at once and keeps its place in the order.
                arguments = job.arguments or {}
                yield job.method, {**arguments, "taxonomy": taxonomy} if job.method == "choose" else arguments
        except InputError as error:
            # The calls in flight are paid for, so they finish first.
            unreadable.append(error)

    async def drain() -> None:
        if threading.current_thread() is threading.main_thread() and interruptible:
            # asyncio would hold Ctrl-C back until the next row arrives, which from a pipe may be never.
            signal.signal(signal.SIGINT, signal.default_int_handler)
        async with aclosing(engine_of(router).each(calls())) as results:
            async for result in results:
                job = started.popleft()
                finish(job, InputError(job.problem) if job.problem else result)

    interruptible = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    asyncio.run(drain())
    if unreadable:
        raise unreadable[0]


def decisions_in(result: Route | Decision) -> list[Decision]:
    if isinstance(result, Route):
        return [result.turn, result.output] if result.output else [result.turn]
    return [result]
