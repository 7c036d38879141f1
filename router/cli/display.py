"""Lay out a decision for a person."""

from collections.abc import Iterable, Iterator
from typing import Any

from rich.table import Table
from rich.text import Text

from router.cascade.decision import Evidence
from router.cascade.proposal import Proposable, label_set_of
from router.cli.terminal import console, counted, escape_controls
from router.output.decision import Output
from router.route import Route
from router.turn.decision import Turn

Line = tuple[str, str | Text]

_HANDLING = {
    "reply": "a canned answer, no AI",
    "answer": "a short call that changes nothing",
    "recall": "answer from the existing context",
    "work": "the full tool loop",
}
_MOST_EVIDENCE = 12
_MOST_ALTERNATIVES = 3
_LONGEST_STRETCH = 240


def show(text: str, result: Route | Proposable) -> None:
    screen = console()
    marks = ("«", "»") if screen.encoding.startswith("utf") else ("[[", "]]")
    parts = [result.turn, result.output] if isinstance(result, Route) else [result]
    table = Table.grid(padding=(0, 2))
    table.add_column(style="dim", no_wrap=True)
    table.add_column(overflow="fold")
    for index, decision in enumerate(part for part in parts if part is not None):
        if index:
            table.add_row()
        style = "bold green" if decision.confident and not decision.ambiguous else "bold yellow"
        table.add_row(Text(type(decision).__name__, "bold not dim"), Text(escape_controls(_answer(decision)), style))
        table.add_row("  text", _marked(text, decision.evidence[:_MOST_EVIDENCE], marks))
        for name, value in (*_details(decision), *_grounds(decision)):
            table.add_row(f"  {name}", Text(escape_controls(value)) if isinstance(value, str) else value)
    with screen.capture() as captured:
        screen.print(table)
    print("\n".join(line.rstrip(" ") for line in captured.get().removesuffix("\n").split("\n")))


def _answer(reading: Any) -> str:
    """Return the main labels of a decision or of one of its alternatives."""
    if hasattr(reading, "kind"):
        return f"{reading.kind}: {reading.action_type}" if reading.action_type else str(reading.kind)
    if hasattr(reading, "shape"):
        return f"{reading.shape} of {'items' if reading.content_mode else 'steps'}"
    return "none of the labels" if reading.label is None else str(reading.label)


def _labels(decision: Proposable) -> Iterator[Line]:
    """Yield each label that is set and that `_answer` leaves out."""
    label_set = label_set_of(decision)
    for name in label_set.labels:
        value = getattr(decision, name)
        if name == "in_scope" and not value:
            yield "in scope", "no"
        if name in (*label_set.main, "action_type", "in_scope") or not value:
            continue
        if value is True:
            value = "yes"
        elif name in getattr(decision, "pinned", ()):
            value = f"{value} (pinned)"
        elif name in decision.scores:
            value = f"{value} ({decision.scores[name]:.0%})"
        yield name.replace("_", " "), str(value)


def _details(decision: Proposable) -> Iterator[Line]:
    if isinstance(decision, Turn):
        yield "handling", f"{decision.handling} ({_HANDLING[decision.handling]})"
        yield from _labels(decision)
    elif isinstance(decision, Output):
        yield "title", decision.title
        yield from _labels(decision)
        if decision.item_count is not None:
            yield "item count", f"{decision.item_count:,}"
        if decision.time_horizon_days is not None:
            yield "horizon", counted(decision.time_horizon_days, "day")
        if decision.custom_properties:
            yield "properties", ", ".join(f"{each.name} ({each.type})" for each in decision.custom_properties)
        yield "layout", f"groups: {decision.groups}; scheduler: {decision.scheduler}"
        for change in decision.corrections:
            yield "corrected", f"{change.field} from {change.before} to {change.after}: {change.reason}"
    elif description := getattr(decision, "description", None):
        yield "meaning", description


def _grounds(decision: Proposable) -> Iterator[Line]:
    states = ["sure" if decision.confident else "unsure"]
    states += ["ambiguous"] * decision.ambiguous + ["needs confirmation"] * decision.needs_confirmation
    # Rounding must not turn a doubt into certainty.
    percent = min(decision.confidence, 0.99) if decision.confidence < 1 else 1
    yield "confidence", f"{percent:.0%}, {', '.join(states)} (source: {decision.source})"
    yield "why", decision.reasoning
    hits = [
        f'{hit.rule}: "{_shortened(" ".join(hit.text.split()), 60)}"' if hit.text else hit.rule
        for hit in decision.evidence[:_MOST_EVIDENCE]
    ]
    if more := len(decision.evidence) - len(hits):
        hits.append(f"and {more} more")
    if hits:
        yield "evidence", "\n".join(hits)
    ranked = getattr(decision, "alternatives", ())[:_MOST_ALTERNATIVES]
    if others := [other for other in ranked if other.confidence >= 0.005]:
        yield "or else", ", ".join(f"{_answer(other)} ({other.confidence:.0%})" for other in others)
    if decision.degraded:
        failure = f"{decision.degraded.cause}: {decision.degraded.detail}"
        yield "LLM failed", Text(escape_controls(failure), "red")
    if usage := decision.usage:
        tokens = f"{usage.input_tokens} tokens in, {usage.output_tokens} out"
        yield "LLM", f"{usage.model}: {counted(usage.requests, 'request')}, {tokens}"
    elif decision.cached:
        yield "LLM", "answered from the cache"
    if decision.tag:
        yield "tag", decision.tag


def _marked(text: str, evidence: Iterable[Evidence], marks: tuple[str, str]) -> Text:
    """Put the evidence in the text between marks, which show where colour does not."""
    marked, at = Text(), 0
    for start, end in _merged(evidence):
        marked.append(escape_controls(_shortened(text[at:start])))
        marked.append(marks[0] + escape_controls(_shortened(text[start:end])) + marks[1], "bold cyan")
        at = end
    marked.append(escape_controls(_shortened(text[at:])))
    return marked


def _merged(evidence: Iterable[Evidence]) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    for start, end in sorted((hit.start, hit.end) for hit in evidence if hit.end > hit.start):
        if spans and start < spans[-1][1]:
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
        else:
            spans.append((start, end))
    return spans


def _shortened(text: str, longest: int = _LONGEST_STRETCH) -> str:
    if len(text) > longest + 20:
        kept = longest // 2
        text = f"{text[:kept]} [... {len(text) - 2 * kept:,} characters ...] {text[-kept:]}"
    return text.replace("\r\n", "\n")
