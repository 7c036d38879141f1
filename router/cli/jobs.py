"""Run a file's rows as calls, in order and with bounded memory. `batch` and `record` share it."""

import asyncio
import signal
import threading
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import aclosing
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Any

from router.arguments import ARGUMENT_NAMES, argument_schemas
from router.cascade.decision import Decision
from router.engine import Engine, NamedCall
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
    call: str = "route"
    arguments: Mapping[str, Any] | None = None
    problem: str | None = None

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.line}"


def read_jobs(
    path: FilePath, call_of: Callable[[Row], str], shared: Mapping[str, Any], column: str = "text"
) -> Iterator[Job]:
    """A row's own arguments outrank the `shared` ones. Fields that its call does not take are ignored."""
    file, column = name_of(path), field_name(column)
    for row in read_rows(path, required=(column,), plain_lines=column == "text"):
        if isinstance(row, BadRow):
            yield Job(file, row.line, problem=row.reason)
            continue
        try:
            call = call_of(row)
            names = ARGUMENT_NAMES[call] - {column}
            own = arguments_of(row.data, names, argument_schemas())
            arguments = {name: shared[name] for name in shared if name in names} | own | {"text": row.data[column]}
        except InputError as error:
            yield Job(file, row.line, row.data.get("id"), problem=str(error))
        else:
            yield Job(file, row.line, row.data.get("id"), call, arguments)


def _with_taxonomy(call: str, arguments: Mapping[str, Any], taxonomy: object) -> Mapping[str, Any]:
    return {**arguments, "taxonomy": taxonomy} if call == "choose" else arguments


def check_shared(engine: Engine, call: str, shared: Mapping[str, Any], taxonomy: object = None) -> None:
    """Make a bad flag one usage error, not a bad row each. A blank text never reaches the LLM."""
    engine.prepare(call, "", _with_taxonomy(call, shared, taxonomy), watched=False).run_sync()


def run_jobs(engine: Engine, jobs: Iterable[Job], taxonomy: object, finish: Callable[[Job, Any], None]) -> None:
    """Hand `finish` each job with its result or its `InputError`, in order."""
    started: deque[Job] = deque()
    unreadable: list[InputError] = []

    def calls() -> Iterator[NamedCall]:
        try:
            for job in jobs:
                started.append(job)
                # A job with a problem has no text, so it fails at once and keeps its place in the order.
                yield job.call, _with_taxonomy(job.call, job.arguments or {}, taxonomy)
        except InputError as error:
            # The calls in flight are paid for, so they finish first.
            unreadable.append(error)

    async def drain() -> None:
        if threading.current_thread() is threading.main_thread() and interruptible:
            # asyncio would hold Ctrl-C back until the next row arrives, which from a pipe may be never.
            signal.signal(signal.SIGINT, signal.default_int_handler)
        async with aclosing(engine.each(_in_a_thread(calls()) if engine.llm else calls())) as results:
            async for result in results:
                job = started.popleft()
                finish(job, InputError(job.problem) if job.problem else result)

    interruptible = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    asyncio.run(drain())
    if unreadable:
        raise unreadable[0]


async def _in_a_thread(calls: Iterator[NamedCall]) -> AsyncIterator[NamedCall]:
    """Wait for each row off the event loop, so that answers go out while a pipe is silent."""
    requests: SimpleQueue[Future[NamedCall | None] | None] = SimpleQueue()

    def read() -> None:
        while (request := requests.get()) and request.set_running_or_notify_cancel():
            try:
                request.set_result(next(calls, None))
            except Exception as error:
                request.set_exception(error)

    # An executor's thread would keep a failed or interrupted command alive until the pipe closes.
    threading.Thread(target=read, daemon=True).start()
    try:
        while True:
            requests.put(request := Future[NamedCall | None]())
            if (call := await asyncio.wrap_future(request)) is None:
                return
            yield call
    finally:
        requests.put(None)


def decisions_in(result: Route | Decision) -> list[Decision]:
    if isinstance(result, Route):
        return [result.turn, result.output] if result.output else [result.turn]
    return [result]
