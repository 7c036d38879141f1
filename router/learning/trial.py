"""Judge a refit on the rows that it has not seen."""

from collections.abc import Sequence
from typing import NamedTuple

from router.cascade.decision import Frozen

FEWEST_ROWS = 100
_FEWEST_SETTLED = 10


class Outcome(NamedTuple):
    confident: bool
    right: bool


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
        was, now = ([outcome.right for outcome in outcomes if outcome.confident] for outcomes in (before, after))
        precision = sum(now) / len(now) if now else None
        refusal = None
        if precision is None or len(now) < _FEWEST_SETTLED:
            refusal = f"it settles {len(now)} held-out rows, too few to measure a precision"
        elif precision < self.wanted_precision:
            refusal = f"its precision on held-out rows is {precision:.1%}, under {self.wanted_precision:.1%}"
        elif sum(now) < sum(was) and sum(was) >= self.wanted_precision * len(was):
            refusal = "it settles fewer held-out rows rightly than before"
        total = len(after) or 1
        shares = {"settled_before": len(was) / total, "settled": len(now) / total, "precision": precision}
        return self.model_copy(update={"held_out": len(after), **shares, "refusal": refusal})

    def refused(self, reason: str) -> "Trial":
        return self.model_copy(update={"refusal": reason})

    @classmethod
    def of(cls, subject: str, confirmed: Sequence[bool], precision: float) -> "Trial":
        """A trial yet to be run, on rows that the person did or did not confirm."""
        trial = cls(subject=subject, rows=len(confirmed), confirmed=sum(confirmed), wanted_precision=precision)
        return trial if trial.rows >= FEWEST_ROWS else trial.refused(f"it takes at least {FEWEST_ROWS} logged texts")
