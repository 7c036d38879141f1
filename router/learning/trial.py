"""Judge a refit on the rows that it has not seen."""

from collections.abc import Sequence
from typing import NamedTuple

from router.cascade.decision import Frozen

FEWEST_ROWS = 100
_FEWEST_SETTLED = 10


class Outcome(NamedTuple):
    confident: bool
    right: bool
    stands_for: float = 1.0


class Trial(Frozen):
    """The shares are of the held-out rows, and "right" means equal to the log's label."""

    subject: str
    rows: int
    confirmed: int
    held_out: int = 0
    wanted_precision: float
    settled_before: float | None = None
    settled: float | None = None
    precision: float | None = None
    refusal: str | None = None
    """Why the refit may not be used; None if it may."""

    def judged(self, before: Sequence[Outcome], after: Sequence[Outcome]) -> "Trial":
        (was, was_right), (now, now_right) = _settled(before), _settled(after)
        precision, count = now_right / now if now else None, sum(outcome.confident for outcome in after)
        refusal = None
        if precision is None or count < _FEWEST_SETTLED:
            refusal = f"it settles {count} held-out rows, too few to measure a precision"
        elif precision < self.wanted_precision:
            refusal = f"its precision on held-out rows is {precision:.1%}, under {self.wanted_precision:.1%}"
        elif now_right < was_right and was_right >= self.wanted_precision * was:
            refusal = "it settles fewer held-out rows rightly than before"
        total = sum(outcome.stands_for for outcome in after) or 1
        shares = {"settled_before": was / total, "settled": now / total, "precision": precision}
        return self.model_copy(update={"held_out": len(after), **shares, "refusal": refusal})

    def refused(self, reason: str) -> "Trial":
        return self.model_copy(update={"refusal": reason})

    @classmethod
    def of(cls, subject: str, confirmed: Sequence[bool], precision: float) -> "Trial":
        """A trial yet to be run, on rows that the person did or did not confirm."""
        trial = cls(subject=subject, rows=len(confirmed), confirmed=sum(confirmed), wanted_precision=precision)
        return trial if trial.rows >= FEWEST_ROWS else trial.refused(f"it takes at least {FEWEST_ROWS} logged texts")


def _settled(outcomes: Sequence[Outcome]) -> tuple[float, float]:
    """How many messages are settled, and how many of them rightly."""
    sure = [outcome for outcome in outcomes if outcome.confident]
    return sum(outcome.stands_for for outcome in sure), sum(outcome.stands_for for outcome in sure if outcome.right)
