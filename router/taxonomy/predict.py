"""Choose among a taxonomy's labels: its patterns, its classifier and the LLM's answer."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, Literal

from pydantic import BaseModel, create_model

from router.cascade.decision import Evidence, Source
from router.cascade.gate import passes
from router.cascade.label_set import one_of
from router.cascade.question import Question, prompt, question, with_pasted
from router.classifier.calibration import share_out
from router.errors import InputError
from router.taxonomy.decision import Choice, ChoiceAlternative
from router.taxonomy.features import Passage, only_pasted, passages, pattern_matches, wording
from router.taxonomy.taxonomy import Taxonomy
from router.text.clean import Message
from router.text.history import Exchange

_ALTERNATIVES = 4
_MAX_EVIDENCE = 12
_TOSS_UP = 0.5
_SHORTLIST, _LONGEST_DESCRIPTION = 12, 600
# The classifier knows little about a label with no examples, so many more of those reach the LLM.
_UNTAUGHT_SHOWN = 50


# A docstring here would become part of the schema that the LLM is sent.
class ChoiceAnswer(BaseModel):
    label: str | None
    second_label: str | None


@lru_cache(maxsize=256)
def _answer_schema(labels: tuple[str, ...]) -> type[ChoiceAnswer]:
    """The answer with just these labels allowed, so that one which the LLM makes up is invalid. It is never sent."""
    allowed: Any = Literal[labels] | None
    return create_model("ChoiceAnswer", __base__=ChoiceAnswer, label=(allowed, ...), second_label=(allowed, ...))


def narrowed(taxonomy: Taxonomy, labels: object) -> Sequence[str]:
    """The labels in play for one call, in the taxonomy's order."""
    if labels is None:
        return taxonomy.labels
    if isinstance(labels, str | bytes) or not isinstance(labels, Iterable):
        raise InputError(f"labels must be a list of the taxonomy's labels, not one {type(labels).__name__}")
    places = taxonomy._fitted.index.places
    given = {n if isinstance(n, str) and n in places else one_of("label", n, places) for n in labels}
    if not given:
        raise InputError("labels is empty; leave it out to allow every label")
    return [label for label in taxonomy.labels if label in given]


class ChoiceCase:
    """Building one runs the encoder, if the taxonomy has one. All that follows is quick."""

    def __init__(
        self, taxonomy: Taxonomy, labels: Sequence[str], message: Message, exchange: Exchange, instructions: str = ""
    ) -> None:
        fitted = taxonomy._fitted
        self.index, self.calibration, self.descriptions = fitted.index, fitted.calibration, taxonomy.descriptions
        self.taxonomy, self.labels, self.message = taxonomy, labels, message
        self.exchange, self.instructions = exchange, instructions
        self.read = passages(message)
        logits = self._logits(self.read)
        self.blank = not any(logits)
        chances = self.calibration.chances(logits)
        self.answer = self.calibration.answer(logits, chances)
        self.odds: dict[str | None, float] = dict(zip([*labels, None], chances, strict=True))
        self.ranking = sorted(self.odds, key=self.odds.__getitem__, reverse=True)
        self.matched = {n: hit for n, hit in pattern_matches(self.index.rules, message).items() if n in self.odds}
        self.despite_negation = self._despite_negation()

    def _logits(self, read: list[Passage]) -> list[float]:
        """For the labels in play and, last, for out of scope."""
        if not read:
            return [0.0] * (len(self.labels) + 1)
        logits = self.taxonomy._fitted.scorer.logits(read)
        if len(self.labels) == len(self.taxonomy.labels):
            return logits
        return [*(logits[self.index.places[label]] for label in self.labels), logits[-1]]

    def _despite_negation(self) -> float:
        """The confidence that the best label keeps without the clauses that say the opposite of its examples."""
        place, confidence, _ = self.answer
        threshold = self.calibration.threshold
        if not self.read or place == len(self.labels) or threshold is None or confidence < threshold:
            return confidence
        polarity = self.index.polarity.get(self.labels[place])
        if polarity is None or (rest := polarity.agreeing(self.read)) is None:
            return confidence
        return self.calibration.confidence(self.calibration.chances(self._logits(rest))[place])

    def guess(self) -> Choice:
        if len(self.matched) == 1:
            (label,) = self.matched
            return self._choice(label, 1.0, True, Source.RULES, f"A pattern of {label!r} matched.")
        if self.matched:
            first, *rivals = [label for label in self.ranking if label in self.matched]
            share = round(self.odds[first] / (sum(self.odds[label] for label in self.matched) or 1), 4)
            confidence = max(self.calibration.confidence(share), round(1 / len(self.matched), 4))
            reasoning = f"Patterns of {first!r} and of {rivals[0]!r} both matched."
            return self._choice(first, confidence, False, Source.RULES, reasoning, rivals)
        known = self.index.owners.get(wording(self.read), ())
        if len(known) == 1 and known[0] in self.odds:
            reasoning = f"It is one of the examples of {known[0]!r}." if known[0] else "It is an out-of-scope example."
            return self._choice(known[0], 1.0, True, Source.RULES, reasoning)
        if self.blank:
            reasoning = "None of its words is known." if self.read else "The message holds no request."
            return self._choice(None, self.calibration.confidence(self.odds[None]), False, Source.DEFAULT, reasoning)

        place, confidence, runner_up = self.answer
        best, untaught = self.labels[place] if place < len(self.labels) else None, self.index.untaught
        if best is None:
            # Text that fits no example may yet fit a label that has none.
            threshold = self.calibration.outside_threshold if untaught.isdisjoint(self.labels) else None
            reasoning = "It reads as none of the labels."
        else:
            threshold = self.calibration.threshold if untaught.isdisjoint(self._rivals()) else None
            reasoning = f"It reads as {best!r}."
        confident = threshold is not None and len(known) < 2 and passes(confidence, runner_up, threshold)
        if confident and threshold is not None and self.despite_negation < threshold:
            confidence, confident = min(confidence, max(self.despite_negation, _TOSS_UP)), False
            reasoning = f"It has the words of {best!r}, but a negation may turn them around."
        return self._choice(best, confidence, confident, Source.CLASSIFIER, reasoning)

    def _rivals(self) -> list[str | None]:
        """The best label, and the next if it has a fair chance."""
        return [label for label in self.ranking[:2] if self.odds[label] >= 0.1 * self.odds[self.ranking[0]]]

    def _choice(
        self,
        label: str | None,
        confidence: float,
        confident: bool,
        source: Source,
        reasoning: str,
        rivals: Sequence[str | None] = (),
    ) -> Choice:
        """`rivals` are readings that stand beside `label`. They lead the alternatives."""
        # Out of scope takes its share of the doubt, though it is no alternative.
        others = [other for other in dict.fromkeys([*rivals, *self.ranking[: _ALTERNATIVES + 2]]) if other != label]
        weights = sorted((self.odds[other] for other in others), reverse=True)
        tail = sum(map(self.odds.__getitem__, self.ranking[_ALTERNATIVES + 2 :]))
        shares = share_out(confidence, [*weights, tail])
        described = self.descriptions.get
        evidence: list[Evidence] = list(self.matched.values())[:_MAX_EVIDENCE]
        return Choice(
            label=label,
            description=described(label) if label else None,
            confidence=confidence,
            scores={"label": confidence},
            confident=confident,
            ambiguous=bool(rivals),
            source=source,
            reasoning=reasoning,
            evidence=tuple(evidence),
            alternatives=tuple(
                ChoiceAlternative(label=other, description=described(other), confidence=share)
                for other, share in zip(others, shares, strict=False)
                if other is not None
            )[:_ALTERNATIVES],
        )

    def question(self) -> Question | None:
        if len(self.matched) == 1:
            return None
        untaught = self.index.untaught
        ranked = [label for label in self.ranking if label is not None]
        shown = {
            *[label for label in ranked if label in self.matched][:_SHORTLIST],
            *[label for label in ranked if label not in untaught][:_SHORTLIST],
            *[label for label in ranked if label in untaught][:_UNTAUGHT_SHOWN],
        }
        # In the taxonomy's order, which tells the LLM nothing of the local scores.
        labels = tuple(label for label in self.labels if label in shown)
        asked = question(
            "choice",
            prompt("choice"),
            _answer_schema(labels),
            self.message,
            self.exchange,
            self.instructions,
            labels=[self._entry(label) for label in labels],
            out_of_scope=self.index.nearest_examples(None, self.read),
        )
        # A provider compiles each new schema and misses its prompt cache, and not every label is legal in an enum.
        asked = replace(asked, fixed_schema=ChoiceAnswer)
        return with_pasted(asked, self.message) if only_pasted(self.message) else asked

    def _entry(self, label: str) -> dict[str, Any]:
        """What the LLM is told about one label."""
        description = self.descriptions.get(label, "")[:_LONGEST_DESCRIPTION]
        entry = {"label": label, "description": description, "examples": self.index.nearest_examples(label, self.read)}
        return {key: value for key, value in entry.items() if value}

    def accept(self, guess: Choice, answer: ChoiceAnswer, reliability: float) -> Choice:
        second = [] if answer.second_label in (None, answer.label) else [answer.second_label]
        reasoning = f"The LLM reads it as {repr(answer.label) if answer.label else 'none of the labels'}."
        return self._choice(answer.label, reliability, True, Source.LLM, reasoning, second)

    def starts_work(self, decision: Choice) -> bool:
        return decision.label is not None
