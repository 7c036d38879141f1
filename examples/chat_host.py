"""A chat host that spends on each message only what its `handling` calls for, and stops work when it is told to.

    python examples/chat_host.py
    python examples/chat_host.py --always-ask     # always ask before changing code

`answer`, `recall` and `tool_loop` only say what a host would do there. Put your own model calls in their place.
"""

import argparse
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from threading import Event

from router import Router, Turn

History = list[dict[str, str]]


def say(history: History, text: str) -> None:
    print(f"{text}\n", end="", flush=True)
    history.append({"role": "assistant", "content": text})


def reply(turn: Turn, history: History) -> str:
    if turn.stance == "decline":
        return "All right, I won't."
    return "I'm here." if turn.kind == "status" else "Ready when you are."


def answer(turn: Turn, history: History) -> str:
    return "[one short model call, with no tools]"


def recall(turn: Turn, history: History) -> str:
    return f"[one model call over the {len(history)} messages so far, reading no file again]"


HANDLERS = {"reply": reply, "answer": answer, "recall": recall}


def tool_loop(history: History, stopped: Event, seconds: float) -> None:
    """A real loop checks `stopped` before each tool call."""
    if not stopped.wait(seconds):
        say(history, "Finished.")


class Work:
    """Runs one job at a time in the background, so that the person can still be heard."""

    def __init__(self, seconds: float) -> None:
        self.seconds, self.stopped = seconds, Event()
        self.thread = ThreadPoolExecutor(max_workers=1)
        self.jobs: list[Future[None]] = []

    def start(self, history: History) -> None:
        self.jobs.append(self.thread.submit(tool_loop, history, self.stopped, self.seconds))

    def stop(self) -> bool:
        """Cancel the running job and those behind it, and say whether there were any."""
        jobs, self.jobs = [job for job in self.jobs if not job.done()], []
        self.stopped.set()
        wait(jobs)
        self.stopped.clear()
        return bool(jobs)


def ask_person(router: Router, turn: Turn, history: History) -> Turn:
    proposal = turn.proposal()
    data = proposal.event()["data"]
    for number, reading in enumerate([data, *data["alternatives"]]):
        print(f"  {number}. {reading['label']}")
    # A word, or a number out of range, is a ValueError. Ask again: silence is no consent to change code.
    while True:
        text = input("Which? ")
        with suppress(ValueError):
            return router.confirm(proposal, int(text))
        if (turn := router.triage_sync(text, history=history)).stance == "stop" and turn.kind == "greeting":
            return turn


def chat(router: Router, work: Work, *, always_ask: bool) -> None:
    history: History = []

    def only_stops(turn: Turn) -> bool:
        """Obey a stop, however unsure it is. "Stop, use tabs instead" then goes on to its new order."""
        if turn.stance == "stop":
            say(history, "Stopped." if work.stop() else "Nothing is running.")
        return turn.stance == "stop" and turn.kind == "greeting"

    while True:
        if not (text := input("> ")).strip():
            continue
        # The router drops a last entry that is the message itself.
        history.append({"role": "user", "content": text})
        turn = router.triage_sync(text, history=history, ask="always" if always_ask else None)
        if only_stops(turn):
            continue
        if turn.needs_confirmation:
            turn = ask_person(router, turn, history)
            if turn.kind == "greeting" and only_stops(turn):
                continue
        if turn.handling == "work":
            say(history, f"I'm working on it. [the full tool loop: {turn.action_type or 'general'}]")
            work.start(history)
        else:
            say(history, HANDLERS[turn.handling](turn, history))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="A chat host that dispatches on handling.")
    parser.add_argument("--always-ask", action="store_true", help="always ask before changing code")
    parser.add_argument("--work-seconds", type=float, default=10, help="how long the pretended work takes")
    switches = parser.parse_args()
    work = Work(switches.work_seconds)
    with Router.from_env() as router:
        try:
            with suppress(EOFError):
                chat(router, work, always_ask=switches.always_ask)
            wait(work.jobs)
        except KeyboardInterrupt:
            work.stop()
