"""A report in words and tables of plain text, which the terminal and the page both show."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from router.evaluation.report import Comparison, Escalation, Miss, Report, Score, SetReport, Settling, spelt

TITLES = {"turn": "Turns", "output": "Outputs", "choice": "Choices"}
_SETTINGS = {
    "turn": "ROUTER_GATE_TURN={0} ROUTER_GATE_ACTION={0}",
    "output": "ROUTER_GATE_OUTPUT={0}",
    "choice": "router fit --threshold {0}",
}
# Beyond this many values a matrix is unreadable, and its largest cells say more.
_LARGEST_MATRIX = 16
_CONFUSIONS = 15
_FEW_ANSWERS = 30


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    words: int = 1
    """How many of the first columns hold words. The others hold figures."""


@dataclass(frozen=True)
class Matrix:
    title: str
    values: Sequence[str]
    counts: Mapping[str, Mapping[str, int]]


def percent(share: float | None) -> str:
    """Never rounded to all or to nothing."""
    if share is None:
        return "-"
    return f"{min(max(share, 0.001), 0.999) if 0 < share < 1 else share:.1%}"


def fraction(score: Score) -> str:
    return f"{score.right:,}/{score.rows:,}"


def decimal(number: float | None) -> str:
    return "-" if number is None else f"{number:.3f}"


def threshold_of(point: Settling) -> str:
    return "(none)" if point.threshold is None else f"{point.threshold:g}"


def gate_of(part: SetReport) -> str:
    action = "" if part.action_threshold is None else f", {part.action_threshold:g} for an action"
    return f"gate {threshold_of(part.settled)}{action}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def main_name(part: SetReport) -> str:
    return " and ".join(label for label in part.main if label in part.labels) or part.main[0]


def headlines(part: SetReport) -> list[tuple[str, str, str]]:
    """Each figure's name, its value, and what it counts."""
    if not part.accuracy.rows:
        return []
    settled = part.settled
    costliest = (
        ("Unwanted work", part.unwanted_work, "no-work messages start work"),
        ("Canned replies", part.canned_replies, "requests get a canned reply"),
    )
    return [
        ("Accuracy", percent(part.accuracy.share), f"{fraction(part.accuracy)} on {main_name(part)}"),
        *(
            (name, percent(rate.share), f"{rate.errors:,}/{rate.rows:,} {what}")
            for name, rate, what in costliest
            if rate
        ),
        (
            "Settled locally",
            percent(settled.share),
            f"{counted(settled.precision.rows, 'row')} at {gate_of(part)}",
        ),
        ("Precision", percent(settled.precision.share), f"{fraction(settled.precision)} of those settled"),
        ("Calibration error", decimal(part.calibration.error), "of the local confidence"),
        ("Right reading offered", percent(part.offered.share), f"{fraction(part.offered)} proposals"),
    ]


def advice(name: str, part: SetReport) -> list[str]:
    """The thresholds that reach the wanted precision, and how to set one."""
    if not part.accuracy.rows:
        return []
    target, wanted = part.target, f"{part.target.precision * 100:g}%"
    if target.reached is None:
        return [f"No threshold reaches {wanted} precision on these rows."]

    def promise(point: Settling) -> str:
        share, precision = percent(point.share), percent(point.precision.share)
        setting = _SETTINGS[name].format(threshold_of(point))
        return f"{setting} settles {share} at {precision} ({fraction(point.precision)})."

    assured = promise(target.assured) if target.assured else "no threshold, on these rows."
    return [
        f"For {wanted} precision on these rows: {promise(target.reached)}",
        f"With a margin for new rows: {assured}",
    ]


def labels(part: SetReport) -> Table:
    rows = [
        (label, percent(found.accuracy.share), fraction(found.accuracy), decimal(found.calibration_error))
        for label, found in part.labels.items()
    ]
    if len(rows) > 1:
        rows.append(("all of a row's labels", percent(part.all_labels.share), fraction(part.all_labels), "-"))
    return Table("Labels", ("label", "accuracy", "right", "calibration error"), rows)


def sources(part: SetReport) -> Table:
    rows = [(source, percent(score.share), fraction(score)) for source, score in part.sources.items()]
    return Table("Tiers", ("answered by", "accuracy", "right"), rows)


def confusions(part: SetReport) -> Iterator[Matrix | Table]:
    for label, found in sorted(part.labels.items(), key=lambda entry: -len(entry[1].confusion or ())):
        if counts := found.confusion:
            values = list(dict.fromkeys([*counts, *(got for row in counts.values() for got in row)]))
            if len(values) <= _LARGEST_MATRIX:
                yield Matrix(label, values, counts)
                continue
            cells = [(want, got, rows) for want, row in counts.items() for got, rows in row.items() if got != want]
            cells.sort(key=lambda cell: -cell[2])
            largest = [(want, got, f"{rows:,}") for want, got, rows in cells[:_CONFUSIONS]]
            yield Table("Most often confused", ("expected", "decided", "rows"), largest, words=2)


def rules(part: SetReport) -> Table:
    rows = [
        (rule.rule, rule.stands_for, f"{rule.hits:,}", percent(rule.precision.share), fraction(rule.precision))
        for rule in part.rules
    ]
    return Table(f"Rules that fired ({len(rows)})", ("rule", "stands for", "hits", "precision", "right"), rows, words=2)


def groups(part: SetReport, field: str) -> Table:
    rows = [
        (
            group.value,
            f"{group.rows:,}",
            percent(group.accuracy.share),
            percent(group.all_labels.share),
            f"{group.settled:,}",
            f"{group.settled_wrong:,}",
        )
        for group in part.groups or ()
    ]
    return Table(f"By {field}", (field, "rows", "accuracy", "all labels", "settled", "sure, wrong"), rows)


def comparisons(part: SetReport) -> Iterator[tuple[Table, list[str]]]:
    """The baseline and the LLM, each as a table and the sentences that go with it."""
    if old := part.baseline:
        notes = [f"No answer to compare in {counted(old.unanswered, 'row')}."] if old.unanswered else []
        if old.unknown:
            notes.append(f"The baseline's answer is no valid label in {counted(old.unknown, 'row')}: counted as wrong.")
        yield _compared(f"Against the baseline in {old.field}", "router", "baseline", old.labels), notes
    if llm := part.llm:
        joint = {main_name(part): llm.main} if llm.main.ours.rows else {}
        yield _compared("Escalated rows", "LLM", "local", llm.labels | joint), _llm_notes(llm, part)


def _compared(title: str, ours: str, theirs: str, by_label: Mapping[str, Comparison]) -> Table:
    rows = [
        (
            label,
            f"{both.ours.rows:,}",
            percent(both.ours.share),
            percent(both.theirs.share),
            f"{both.only_ours:,}",
            f"{both.only_theirs:,}",
        )
        for label, both in by_label.items()
    ]
    return Table(title, ("label", "rows", ours, theirs, f"only {ours}", f"only {theirs}"), rows)


def _llm_notes(llm: Escalation, part: SetReport) -> list[str]:
    if not llm.rows:
        return ["No row went to the LLM."]
    causes = ", ".join(f"{count:,} {cause}" for cause, count in llm.degraded.items())
    notes = [
        f"{llm.rows:,} of {counted(part.rows, 'row')} went to the LLM: {counted(llm.requests, 'request')}, "
        f"{llm.input_tokens:,} tokens in and {llm.output_tokens:,} out, {llm.cached:,} cached, "
        f"{sum(llm.degraded.values()):,} degraded{f' ({causes})' if causes else ''}."
    ]
    trade = f"the LLM fixed {llm.main.only_ours:,} of the local guesses and broke {llm.main.only_theirs:,}."
    verdicts = {
        "better": f"Escalating helps: on {main_name(part)}, {trade}",
        "same": f"Escalating gains nothing: on {main_name(part)}, {trade}",
        "worse": f"Escalating makes things worse: on {main_name(part)}, {trade} Use a better model, or none.",
        "unmeasured": f"The LLM gave no answer on {main_name(part)} that could be scored.",
    }
    notes.append(verdicts[llm.verdict])
    harmed = [label for label, both in llm.labels.items() if both.only_theirs > both.only_ours]
    if harmed and llm.verdict != "worse":
        notes.append(f"Escalating makes things worse for {', '.join(harmed)}.")
    return notes


def reliability(report: Report) -> str | None:
    if report.reliability is None:
        return None
    answers = sum(part.llm.main.ours.rows for part in report.sets.values() if part.llm)
    caution = " That is too few to rely on." if answers < _FEW_ANSWERS else ""
    return (
        f"{report.llm} was right in {percent(report.reliability)} of {counted(answers, 'answer')}: "
        f"set ROUTER_RELIABILITY={report.reliability:.2f}, or LLM(reliability={report.reliability:.2f}).{caution}"
    )


def place(miss: Miss) -> str:
    return f"{miss.file}:{miss.line}" + (f" ({miss.id})" if miss.id else "")


def standing(miss: Miss) -> str:
    return f"{'sure' if miss.confident else 'unsure'}, {miss.confidence:.2f}, {miss.source}"


def faults(miss: Miss) -> list[str]:
    return [
        f"{label}: {spelt(wrong.got)}, expected {' or '.join(map(spelt, wrong.expected))}"
        for label, wrong in miss.wrong.items()
    ]
