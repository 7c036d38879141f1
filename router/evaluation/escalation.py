"""Whether the LLM earns its tokens: its answers beside the local guesses that they replaced."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from router.cascade.decision import Decision, Source
from router.evaluation.outcome import Outcome, compare
from router.evaluation.report import Comparison, Escalation


def was_escalated(decision: Decision) -> bool:
    return bool(decision.source is Source.LLM or decision.degraded or decision.usage or decision.cached)


def escalation(final: Sequence[Outcome], local: Sequence[Outcome]) -> Escalation:
    escalated = [(after, before) for after, before in zip(final, local, strict=True) if was_escalated(after.decision)]
    decisions = [after.decision for after, _ in escalated]
    spent = [decision.usage for decision in decisions if decision.usage]
    answered = [(after, before) for after, before in escalated if not after.decision.degraded]
    # Where the caller pinned the main answer, the LLM gave only the other labels and has no credit for it.
    main = compare((after.right, before.right) for after, before in answered if after.decision.source is Source.LLM)
    labels = {
        label: compare((after.verdicts.get(label), before.verdicts.get(label)) for after, before in answered)
        for label, values in final[0].row.subject.labels.items()
        if values is not None
    }
    return Escalation(
        rows=len(escalated),
        cached=sum(decision.cached for decision in decisions),
        degraded=Counter(str(decision.degraded.cause) for decision in decisions if decision.degraded),
        requests=sum(usage.requests for usage in spent),
        input_tokens=sum(usage.input_tokens for usage in spent),
        output_tokens=sum(usage.output_tokens for usage in spent),
        main=main,
        labels={label: comparison for label, comparison in labels.items() if comparison.ours.rows},
        verdict=_verdict(main),
    )


def _verdict(main: Comparison) -> Literal["better", "same", "worse", "unmeasured"]:
    if not main.ours.rows:
        return "unmeasured"
    if main.only_ours == main.only_theirs:
        return "same"
    return "better" if main.only_ours > main.only_theirs else "worse"
