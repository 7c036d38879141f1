"""How the turn classifier is trained and measured."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle

from router.cascade.flow import CaseOptions
from router.cascade.gate import Gate
from router.classifier.calibration import Calibration, Classifier
from router.classifier.fit import Channel, Example, Outcomes, fit
from router.classifier.model import Model
from router.text.history import Exchange
from router.training.corpus import CORPUS, Recipe, Row, read_labelled
from router.turn.decision import TURN, Turn
from router.turn.features import analyse
from router.turn.predict import HEADS, TurnCase, may_accept, ruled_kind
from router.turn.repeats import repeat_features
from router.turn.rules.replies import NEGATION


def _example(row: Row) -> Example:
    analysis, expect = analyse(row.message, row.exchange), row.expect
    # A row with no stance among its labels has none, unless it is a reply or may be a stop.
    plain = not row.exchange.assistant and "greeting" not in expect.get("kind", ["greeting"])
    reposted = ["yes" if value else "no" for value in expect.get("reposted", [])]
    repeat = repeat_features(row.message, row.exchange) if reposted else []
    # A repeat that does not say that it is one shows only beside the earlier question.
    silent = row.exchange.said and not any("reposted" in hit.cue.labels for hit in analysis.hits)
    answers = {
        "kind": expect.get("kind", []),
        "action_type": [value for value in expect.get("action_type", []) if value],
        "stance": [value or "none" for value in expect.get("stance", [None] if plain else [])],
        "reposted": [] if silent and "yes" in reposted else reposted,
        "repeats": reposted if silent and repeat else [],
    }
    return Example({**analysis.features, "repeat": repeat}, answers, _weight(answers) * _weight_of_length(row))


def _weight(answers: Mapping[str, Sequence[str]]) -> float:
    """The corpus covers every label well; real chat is mostly plain work, and seldom small talk or a search."""
    best = {head: values[0] for head, values in answers.items() if values}
    if best.get("kind") == "greeting" and best.get("stance") == "none":
        return 0.5
    if best.get("kind") != "action":
        return 1.0
    return 1.0 if best.get("action_type") in ("identify_elements", "inspect_page") else 1.8


def _weight_of_length(row: Row) -> float:
    """Real requests and questions are longer than the corpus's, unless they are replies."""
    words, brief_anyway = len(set(row.message.whole.words)), "greeting" in row.expect.get("kind", ())
    return 1.3 if words > 18 else 0.7 if words < 8 and not (row.exchange.assistant or brief_anyway) else 1.0


def _after_offers(corpus: Sequence[Row]) -> Iterator[Row]:
    """Some of the requests and questions again, each after an offer that it has nothing to do with.

    Most real offers are passed over, but the corpus's are answered, which teaches that a statement after one refuses
    it. These rows teach the kind alone, so the stance keeps its veto on work.
    """
    offers = [row.exchange.assistant for row in corpus if row.exchange.assistant and any(row.expect.get("stance", ()))]
    plain = [
        row
        for row in corpus
        if row.expect.get("kind") in (["action"], ["question"])
        and not (row.exchange.assistant or any(row.expect.get("stance", ())))
        and 5 <= len(row.message.whole.words) <= 30
        and NEGATION.isdisjoint(row.message.whole.words[:3])
    ]
    for row, offer in zip(plain[::6], cycle(offers)):
        yield Row(row.message, Exchange(assistant=offer), {"kind": row.expect["kind"]})


def _train(examples: Sequence[Example]) -> Model:
    from router.training.vectors import word_vectors

    vectors = word_vectors(word for example in examples for word in example.features["meaning"])
    channels = {
        "structure": Channel("root", 2.8, 3, emphasis=_for_all_but("repeats") | {"action_type": 0.7}),
        "words": Channel("root", 2.1, 2, levels=63, emphasis=_for_all_but("repeats")),
        "meaning": Channel("root", 2.3, vectors=vectors, levels=63, emphasis=_for_all_but("repeats")),
        "context": Channel("root", 1.5, 2, emphasis=_only_for("kind", "stance")),
        "reply": Channel("root", 3.5, 2, emphasis=_only_for("kind", "stance")),
        "offered": Channel("root", 4.0, 2, emphasis=_only_for("action_type")),
        "repeat": Channel("sum", 1.0, 2, emphasis=_only_for("repeats")),
    }
    return fit(examples, HEADS, channels)


def _for_all_but(*heads: str) -> dict[str, float]:
    return dict.fromkeys(heads, 0.0)


def _only_for(*heads: str) -> dict[str, float]:
    return _for_all_but(*HEADS.keys() - heads)


def _guess(options: CaseOptions, row: Row) -> Turn:
    return TurnCase(options, row.message, row.exchange).guess()


def _curve_outcomes(model: Model, real: Sequence[Row]) -> Mapping[str, Outcomes]:
    # Real rows have no stance and few replies to an offer, so the corpus's held-out rows fit those curves.
    raw = Classifier(model, Calibration({}, {}))
    on_held_out = outcomes_of(raw, read_labelled([CORPUS / "held-out" / "consent.jsonl"], TURN))
    return outcomes_of(raw, real) | {curve: on_held_out[curve] for curve in ("reply", "stance")}


def outcomes_of(raw: Classifier, rows: Sequence[Row]) -> dict[str, list[tuple[float, bool]]]:
    """For each curve, an uncalibrated classifier's probabilities and whether it was right."""
    options = CaseOptions(Gate(turn=0), classifier=raw)
    outcomes = defaultdict(list)
    for row in rows:
        case = TurnCase(options, row.message, row.exchange)
        turn = case.guess()
        if curve := case.predict().curve:
            outcomes[curve].append((turn.confidence, row.accepts(turn)))
        for label in turn.scores.keys() & row.expect.keys() & {"action_type", "stance"}:
            outcomes[label].append((turn.scores[label], getattr(turn, label) in row.expect[label]))
    return dict(sorted(outcomes.items()))


def _rule_hits(_: Model, rows: Sequence[Row]) -> Iterator[tuple[str, bool]]:
    for row in rows:
        analysis = analyse(row.message, row.exchange)
        if analysis.conclusive and (kind := ruled_kind(analysis)) and not may_accept(analysis, row.exchange.assistant):
            yield analysis.conclusive.cue.name, kind in row.expect["kind"]


# Work is so precise that the average would pay for any number of wrong answers, so the gate has a floor.
RECIPE = Recipe(
    TURN, "turns", _example, _train, _guess, _curve_outcomes, _rule_hits, lowest_gate=0.85, derive=_after_offers
)
