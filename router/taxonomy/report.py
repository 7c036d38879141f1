"""What cross-validation found out about a taxonomy, and what its author probably did not mean."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import count
from typing import Literal, NamedTuple

from router.cascade.decision import Frozen
from router.classifier.calibration import lower_bound
from router.taxonomy.definition import Definition, FitOptions, quoted
from router.taxonomy.features import Passage, passages, pattern_matches, spelled_out, wording
from router.text.clean import clean

_FEW_EXAMPLES, _LOW_RECALL = 3, 0.6
_MOST_LISTED = 20


class WeakLabel(Frozen):
    """A label with few examples, or whose held-out examples were often missed.

    Attributes:
        label: Its name.
        examples: How many distinct examples it has.
        recall: The share of its held-out examples that were found.
    """

    label: str
    examples: int
    recall: float | None


class Confusion(Frozen):
    """Two labels that were mixed up.

    Attributes:
        labels: Their names.
        count: How many held-out examples of one were taken for the other.
        example: One such example.
    """

    labels: tuple[str, str]
    count: int
    example: str


class Report(Frozen):
    """Measured on examples that were held out of fitting. A figure is None if there was nothing to measure.

    Attributes:
        examples: How many distinct examples there are.
        held_out: How many of them were held out.
        accuracy: The share of those that got their own label. None is right only for an out-of-scope example.
        wanted_precision: The precision that the gate was fitted for.
        threshold: The confidence that passes the gate; None if none could be shown to give that precision.
        settled: The share that passed the gate.
        precision: The share of those that were right.
        weak: Labels that need more or better examples.
        confused: Pairs of labels that were mixed up more than once.
        warnings: What is probably a mistake in the examples or the patterns.
    """

    examples: int
    held_out: int
    accuracy: float | None
    wanted_precision: float
    threshold: float | None
    settled: float | None
    precision: float | None
    weak: tuple[WeakLabel, ...] = ()
    confused: tuple[Confusion, ...] = ()
    warnings: tuple[str, ...] = ()


class Sample(NamedTuple):
    """A text to learn from. Besides examples, there are labels' names and descriptions, and the background."""

    text: str
    read: list[Passage]
    target: int
    """The label's place, or one past the last for out of scope."""
    weight: float
    origin: Literal["example", "label", "background"]
    stands_for: float = 1.0


class Outcome(NamedTuple):
    """The answer that a sample got while it was held out."""

    sample: Sample
    answer: int
    confidence: float
    runner_up: float

    @property
    def right(self) -> bool:
        return self.answer == self.sample.target


def make_report(
    definition: Definition,
    options: FitOptions,
    examples: Sequence[Sample],
    outcomes: Sequence[Outcome],
    settled: Sequence[Outcome],
    threshold: float | None,
) -> Report:
    """`settled` holds the outcomes that pass the gate."""
    warnings = [_no_threshold(options.precision)] if threshold is None and examples else []
    return Report(
        examples=len(examples),
        held_out=len(outcomes),
        accuracy=_share(sum(o.right for o in outcomes), len(outcomes)),
        wanted_precision=options.precision,
        threshold=threshold,
        settled=_share(len(settled), len(outcomes)),
        precision=_share(sum(o.right for o in settled), len(settled)),
        weak=_weak(definition.labels, examples, outcomes),
        confused=_confused(definition.labels, outcomes),
        warnings=(*warnings, *_faults(definition, options, examples)),
    )


def _share(part: int, whole: int) -> float | None:
    return round(part / whole, 4) if whole else None


def _weak(labels: Sequence[str], examples: Sequence[Sample], outcomes: Sequence[Outcome]) -> tuple[WeakLabel, ...]:
    given, tried = Counter(sample.target for sample in examples), Counter(o.sample.target for o in outcomes)
    found = Counter(o.sample.target for o in outcomes if o.right)
    weak = [
        WeakLabel(label=label, examples=given[n], recall=_share(found[n], tried[n]))
        for n, label in enumerate(labels)
        if given[n] and (given[n] < _FEW_EXAMPLES or found[n] < _LOW_RECALL * tried[n])
    ]
    return tuple(sorted(weak, key=lambda label: label.recall or 0))


def _confused(labels: Sequence[str], outcomes: Sequence[Outcome]) -> tuple[Confusion, ...]:
    mistakes: dict[tuple[int, int], list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        one, other = sorted((outcome.answer, outcome.sample.target))
        if one < other < len(labels):
            mistakes[one, other].append(outcome)
    return tuple(
        Confusion(
            labels=(labels[one], labels[other]),
            count=len(own),
            example=max(own, key=lambda o: o.confidence).sample.text[:200],
        )
        for (one, other), own in sorted(mistakes.items(), key=lambda pair: -len(pair[1]))
        if len(own) > 1
    )


def _no_threshold(precision: float) -> str:
    needed = next(n for n in count(1) if lower_bound(n, n) >= precision or n >= 100_000)
    return (
        f"No threshold can be shown to give {precision * 100:g}% precision, which takes at least {needed} "
        "held-out examples that are answered rightly. The classifier's answers will all be unsure. "
        "Add examples, want a lower precision, or set a threshold yourself."
    )


def _faults(definition: Definition, options: FitOptions, examples: Sequence[Sample]) -> list[str]:
    """What the caller probably did not mean."""
    names = [*map(quoted, definition.labels), "out of scope"]
    faults, owners = [], defaultdict(list)
    for sample in examples:
        owners[wording(sample.read)].append(sample)
    for first, *others in owners.values():
        if others:
            faults.append(
                f"{quoted(first.text)} is an example of both {names[first.target]} and {names[others[0].target]}."
            )
    spellings: dict[str, str] = {}
    for name in definition.labels:
        if (earlier := spellings.setdefault(spelled_out(name).casefold(), name)) != name:
            faults.append(f"{quoted(earlier)} and {quoted(name)} are two labels, though they are spelled alike.")
    rules = definition.rules()
    strays: dict[tuple[str, str | None], str] = {}
    for text, label, *_ in definition.examples:
        message = clean(text, options.prefixes)
        if not passages(message):
            faults.append(f"{quoted(text)} holds no words once it is cleaned, so it teaches nothing.")
        if label not in (matched := pattern_matches(rules, message)):
            strays |= {(other, label): text for other in matched}
    for (other, label), text in strays.items():
        owner = quoted(label) if label else "out of scope"
        faults.append(f"A pattern of {quoted(other)} matches {quoted(text)}, an example of {owner}.")
    if len(faults) > _MOST_LISTED:
        faults[_MOST_LISTED:] = [f"There are {len(faults) - _MOST_LISTED} more such faults."]
    taught = {sample.target for sample in examples}
    if untaught := [names[n] for n in range(len(definition.labels)) if n not in taught]:
        listed = ", ".join(untaught[:_MOST_LISTED]) + (" and others" if len(untaught) > _MOST_LISTED else "")
        faults.append(f"With no examples, only a pattern or the LLM can settle {listed}.")
    return faults
