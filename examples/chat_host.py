"""A chat host that spends on each message only what its `handling` calls for.

    python examples/chat_host.py
    python examples/chat_host.py --always-ask     # always ask before changing code

`answer`, `recall` and `work` only say what a host would do there. Put your own model calls in their place.
"""

import argparse
from contextlib import suppress

from router import Proposal, Router, Turn

History = list[dict[str, str]]


def reply(turn: Turn, history: History) -> str:
    return "I'm here." if turn.kind == "status" else "Ready when you are."


def answer(turn: Turn, history: History) -> str:
    return "[one short model call, with no tools]"


def recall(turn: Turn, history: History) -> str:
    return f"[one model call over the {len(history)} messages so far, reading no file again]"


def work(turn: Turn, history: History) -> str:
    return f"[the full tool loop: {turn.action_type or 'general'}]"


HANDLERS = {"reply": reply, "answer": answer, "recall": recall, "work": work}


def ask_person(router: Router, proposal: Proposal[Turn]) -> Turn:
    data = proposal.event()["data"]
    for number, reading in enumerate([data, *data["alternatives"]]):
        print(f"  {number}. {reading['label']}")
    # A word, or a number out of range, is a ValueError. Ask again: silence is no consent to change code.
    while True:
        with suppress(ValueError):
            return router.confirm(proposal, int(input("Which? ")))


def chat(router: Router, *, always_ask: bool) -> None:
    history: History = []
    while True:
        text = input("> ")
        if not text.strip():
            continue
        turn = router.triage_sync(text, history=history, ask="always" if always_ask else None)
        if turn.needs_confirmation:
            turn = ask_person(router, turn.proposal())
        said = HANDLERS[turn.handling](turn, history)
        print(said)
        history += [{"role": "user", "content": text}, {"role": "assistant", "content": said}]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="A chat host that dispatches on handling.")
    parser.add_argument("--always-ask", action="store_true", help="always ask before changing code")
    switches = parser.parse_args()
    with Router.from_env() as router, suppress(EOFError, KeyboardInterrupt):
        chat(router, always_ask=switches.always_ask)
