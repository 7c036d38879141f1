"""The systems that accuracy.py compares. Each learns from the corpus alone and answers one row at a time."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from router import Router, Shape
from router.cascade.label_set import LabelSet
from router.evaluation.rows import LabelledRow, scored_labels
from router.output import features as output_features
from router.text.clean import clean
from router.text.content import as_text
from router.text.history import last_exchange
from router.turn import features as turn_features
from router.turn.decision import TURN

Answer = dict[str, Any]
Head = tuple[str, ...]
"""Labels that one classifier predicts together."""

# One corpus row in this many is set aside while a peer's settings are chosen.
_TUNING_STRIDE = 10
_STRENGTHS = (1.0, 3.0, 10.0, 30.0, 100.0)
# semantic-router's default first. Summing more neighbours suits routes with hundreds of examples.
_NEIGHBOURS = ((5, "mean"), (5, "sum"), (15, "sum"), (40, "sum"), (100, "sum"))


@dataclass(frozen=True)
class System:
    name: str
    call: Callable[[LabelledRow], Any]
    read: Callable[[LabelledRow, Any], tuple[Answer, float]]
    """From the call's result, every label that the system has, and its confidence in the main answer."""
    settings: Mapping[str, Any] = field(default_factory=dict)


def this_router(label_set: LabelSet) -> System:
    decide = getattr(Router(cache=None), f"{label_set.call}_sync")
    return System(
        "this router",
        lambda row: decide(**row.call),
        lambda _, decision: (
            {label: getattr(decision, label) for label in scored_labels(label_set)},
            decision.confidence,
        ),
    )


def rules_alone(label_set: LabelSet, corpus: Sequence[LabelledRow]) -> System:
    """Each hit is a vote. With none, the corpus's commonest value wins."""
    voted = {label for table in label_set.cues for cue in table.cues for label in cue.labels}
    commonest = {
        label: Counter(row.expect[label][0] for row in corpus if label in row.expect).most_common(1)[0][0]
        for label in voted
    }

    def call(row: LabelledRow) -> tuple[Answer, tuple[int, int]]:
        hits = _hits(row)
        votes = {label: Counter(h.cue.labels[label] for h in hits if label in h.cue.labels) for label in voted}
        answer = {label: max(own, key=own.__getitem__, default=commonest[label]) for label, own in votes.items()}
        main = votes[label_set.main[0]]
        return _coherent(answer), (max(main.values(), default=0), main.total())

    # The confidence of a vote is how often the corpus bears out one with the same tally.
    record = defaultdict(list)
    for row in corpus:
        answer, tally = call(row)
        record[tally].append(bool(row.main_verdict(answer)))
    return System(
        "its rules alone", call, lambda _, got: (got[0], (sum(record[got[1]]) + 1) / (len(record[got[1]]) + 2))
    )


def _hits(row: LabelledRow) -> list[Any]:
    message = clean(row.call["text"])
    if row.label_set is not TURN:
        return output_features.analyse(message).hits
    return turn_features.analyse(message, last_exchange(row.call.get("history"))).hits


def _coherent(answer: Answer) -> Answer:
    """Every system gets the rules that tie one label to another."""
    if "shape" in answer:
        return answer | {"content_mode": answer["content_mode"] and Shape(answer["shape"]).holds_items}
    return answer | {
        "action_type": answer.get("action_type") if answer["kind"] == "action" else None,
        "reposted": answer.get("reposted") and answer["kind"] == "question",
    }


def peers_for(label_set: LabelSet, corpus: Sequence[LabelledRow]) -> Iterable[System]:
    """Built one at a time. The import is here so that the other systems run without the peers."""
    import peers

    heads = [label_set.main, *((label,) for label in label_set.labels if label not in label_set.main)]
    taught = _examples([row for n, row in enumerate(corpus) if n % _TUNING_STRIDE], label_set.main)
    texts, labels = peers.flattened(taught)
    seen = set(texts)
    unseen = [row for row in corpus[::_TUNING_STRIDE] if as_text(row.call["text"]) not in seen]
    trial_texts, trial_labels = peers.flattened(_examples(unseen, label_set.main))

    def peer(
        name: str, build: Callable[..., Any], settings: Mapping[str, Any], chance: Callable[[float], float] = float
    ) -> System:
        main = build(_examples(corpus, heads[0]), **settings)
        built = cache(lambda head: build(_examples(corpus, head), **settings))

        def read(row: LabelledRow, got: tuple[str, float]) -> tuple[Answer, float]:
            answer = _decoded(heads[0], got[0])
            for head in heads[1:]:
                if head[0] in row.expect:
                    answer |= _decoded(head, built(head)(as_text(row.call["text"]))[0])
            return _coherent(answer), chance(got[1])

        return System(name, lambda row: main(as_text(row.call["text"])), read, settings)

    def strength(train: Any, trial: Any) -> dict[str, float]:
        return {"c": max(_STRENGTHS, key=lambda c: peers.logistic(train, labels, c).score(trial, trial_labels))}

    trials = []
    for top_k, aggregation in _NEIGHBOURS:
        settings = {"top_k": top_k, "aggregation": aggregation}
        router = peers.indexed_router(taught, **settings)
        # Its default method, Platt scaling, fails to converge on summed scores.
        trials.append((router.fit(trial_texts, trial_labels, "isotonic").accuracy, settings, router.calibrator))
    _, settings, calibrator = max(trials, key=lambda trial: trial[0])
    # An isotonic curve has flat steps. The raw score breaks their ties, which would cost it coverage.
    yield peer("semantic-router", peers.semantic_router, settings, lambda raw: float(calibrator(raw)) + raw * 1e-9)

    words = peers.tfidf()
    yield peer("TF-IDF + LR", peers.tfidf_logistic, strength(words.fit_transform(texts), words.transform(trial_texts)))
    yield peer("MiniLM + LR", peers.minilm_logistic, strength(peers.embed(texts), peers.embed(trial_texts)))


def _examples(rows: Sequence[LabelledRow], head: Head) -> dict[str, list[str]]:
    """Each row under its best values, spelt as one class name."""
    examples = defaultdict(list)
    for row in rows:
        if all(row.expect.get(label, [None])[0] is not None for label in head):
            examples[" ".join(str(row.expect[label][0]) for label in head)].append(as_text(row.call["text"]))
    return examples


def _decoded(head: Head, name: str) -> Answer:
    return {
        label: {"True": True, "False": False}.get(part, part) for label, part in zip(head, name.split(), strict=True)
    }
