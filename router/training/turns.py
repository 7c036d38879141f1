"""How the turn classifier is trained and measured."""

from collections.abc import Iterator, Mapping, Sequence

from router.cascade.flow import CaseOptions
from router.cascade.gate import Gate
from router.classifier.calibration import Calibration, Classifier
from router.classifier.fit import Channel, Example, Outcomes, fit
from router.classifier.model import Model
from router.training.corpus import Recipe, Row
from router.turn.decision import TURN, Turn
from router.turn.features import analyse
from router.turn.offer import find_offer
from router.turn.predict import HEADS, TurnCase, legible, ruled_kind


def _example(row: Row) -> Example:
    answers = {
        "kind": row.expect.get("kind", []),
        "action_type": [value for value in row.expect.get("action_type", []) if value],
        "reposted": ["yes" if value else "no" for value in row.expect.get("reposted", [])],
    }
    return Example(analyse(row.message, find_offer(row.exchange.assistant)).features, answers, _weight(answers))


def _weight(answers: Mapping[str, Sequence[str]]) -> float:
    """The corpus covers every label well; real chat is mostly plain work, and seldom a search or a page check."""
    best = {head: values[0] for head, values in answers.items() if values}
    if best.get("kind") != "action":
        return 1.0
    return 0.7 if best.get("action_type") in ("identify_elements", "inspect_page") else 1.3


def _train(examples: Sequence[Example]) -> Model:
    from router.training.vectors import word_vectors

    vectors = word_vectors(word for example in examples for word in example.features["meaning"])
    channels = {
        "structure": Channel("root", 2.8, 2),
        "words": Channel("root", 2.3, 2),
        "meaning": Channel("root", 2.0, vectors=vectors),
    }
    return fit(examples, HEADS, channels)


def _guess(options: CaseOptions, row: Row) -> Turn:
    return TurnCase(options, row.message, row.exchange).guess()


def _curve_outcomes(model: Model, real: Sequence[Row]) -> Mapping[str, Outcomes]:
    # No rule has a precision yet, so none settles, and each confidence is the model's own.
    raw = CaseOptions(Gate(turn=0), classifier=Classifier(model, Calibration({}, {})))
    outcomes: dict[str, list[tuple[float, bool]]] = {"kind": [], "unreadable": [], "action_type": []}
    for row in real:
        case = TurnCase(raw, row.message, row.exchange)
        turn = case.guess()
        if turn.source == "classifier":
            curve = "kind" if legible(row.message.whole.words, case.analysis, model) else "unreadable"
            outcomes[curve].append((turn.confidence, row.accepts(turn)))
        if turn.action_type and "action_type" in row.expect:
            outcomes["action_type"].append((turn.scores["action_type"], turn.action_type in row.expect["action_type"]))
    return outcomes


def _rule_hits(_: Model, rows: Sequence[Row]) -> Iterator[tuple[str, bool]]:
    for row in rows:
        offer = find_offer(row.exchange.assistant)
        if hit := analyse(row.message, offer).conclusive:
            yield hit.cue.name, ruled_kind(hit, offer) in row.expect["kind"]


RECIPE = Recipe(TURN, "turns", _example, _train, _guess, _curve_outcomes, _rule_hits)
