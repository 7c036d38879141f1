"""What cross-validation found out about a taxonomy."""

from router.cascade.decision import Frozen


class WeakLabel(Frozen):
    """A label with few examples, or whose held-out examples were often missed."""

    label: str
    examples: int
    recall: float | None


class Confusion(Frozen):
    """Two labels, how many held-out examples of one were taken for the other, and one such example."""

    labels: tuple[str, str]
    count: int
    example: str


class Report(Frozen):
    """Measured on examples that were held out of fitting. A figure is None if there was nothing to measure."""

    examples: int
    held_out: int
    accuracy: float | None
    """The share of them that got their own label. None counts as wrong, except for an out-of-scope example."""
    wanted_precision: float
    threshold: float | None
    """The confidence that passes the gate; None if no threshold could be shown to give the wanted precision."""
    settled: float | None
    """The share that passed the gate."""
    precision: float | None
    """The share of those that were right."""
    weak: tuple[WeakLabel, ...] = ()
    confused: tuple[Confusion, ...] = ()
    warnings: tuple[str, ...] = ()
