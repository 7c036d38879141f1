"""Train and calibrate the turn classifier."""

from collections.abc import Iterator, Sequence

from router.cascade.flow import CaseOptions
from router.cascade.gate import Gate
from router.classifier.calibration import Calibration, Classifier
from router.classifier.fit import Channel, Example, fit
from router.classifier.model import Model
from router.training import measure
from router.training.corpus import Row
from router.turn.decision import TURN
from router.turn.features import analyse
from router.turn.offer import find_offer
from router.turn.predict import HEADS, TurnCase, legible, ruled_kind
from router.turn.rules.conversation import OFFERS, REPOSTS
from router.turn.rules.languages import OTHER_LANGUAGES
from router.turn.rules.moods import MOODS
from router.turn.rules.social import REPLIES, WHOLE_MESSAGE
from router.turn.rules.work import WORK_TYPES

FOLDER = TURN.folder

SET, CORPUS = "turn", "turns"
RULES = (WHOLE_MESSAGE, REPLIES, MOODS, WORK_TYPES, REPOSTS, OFFERS, OTHER_LANGUAGES)
PROMISE = 0.97


def examples(rows: Sequence[Row]) -> list[Example]:
    return [
        Example(
            analyse(row.message, find_offer(row.exchange.assistant)).features,
            {
                "kind": row.expect["kind"],
                "action_type": row.expect.get("action_type", []),
                "reposted": ["yes" if value else "no" for value in row.expect.get("reposted", [])],
            },
            _weight(row),
        )
        for row in rows
    ]


def _weight(row: Row) -> float:
    """The corpus covers every label well; real chat is mostly plain work, and seldom a search or a page check."""
    if row.expect["kind"][0] != "action":
        return 1.0
    return 0.7 if row.expect["action_type"][0] in ("identify_elements", "inspect_page") else 1.3


def train(taught: Sequence[Example]) -> Model:
    from router.training.vectors import word_vectors

    vectors = word_vectors(word for example in taught for word in example.features["meaning"])
    channels = {
        "structure": Channel("root", 2.8, 2),
        "words": Channel("root", 2.3, 2),
        "meaning": Channel("root", 2.0, vectors=vectors),
    }
    return fit(taught, HEADS, channels)


def calibrate(model: Model, real: Sequence[Row], corpus: Sequence[Row]) -> tuple[Calibration, measure.Outcomes]:
    """The calibration, and under it the outcome of each real row that could pass a gate."""
    # No rule has a precision yet, so none settles, and each confidence is the model's own.
    raw = CaseOptions(Gate(turn=0), classifier=Classifier(model, Calibration({}, {})))
    outcomes: dict[str, list[tuple[float, bool]]] = {"kind": [], "unreadable": [], "action_type": []}
    for row in real:
        case = TurnCase(raw, row.message, row.exchange)
        turn = case.guess()
        if turn.source == "classifier":
            field = "kind" if legible(row.message.whole.words, case.analysis, model) else "unreadable"
            outcomes[field].append((turn.confidence, turn.kind in row.expect["kind"]))
        if turn.action_type and "action_type" in row.expect:
            outcomes["action_type"].append((turn.scores["action_type"], turn.action_type in row.expect["action_type"]))
    calibration = Calibration(measure.curves(outcomes), measure.precisions(_verdicts(real), _verdicts(corpus)))

    options = CaseOptions(Gate(turn=0), classifier=Classifier(model, calibration))
    turns = [(TurnCase(options, row.message, row.exchange).guess(), row) for row in real]
    return calibration, [(t.confidence, t.kind in row.expect["kind"]) for t, row in turns if t.confident]


def _verdicts(rows: Sequence[Row]) -> Iterator[tuple[str, bool]]:
    """Each time that a decisive rule would settle a row, its name and whether it is right."""
    for row in rows:
        offer = find_offer(row.exchange.assistant)
        if hit := analyse(row.message, offer).conclusive:
            yield hit.cue.name, ruled_kind(hit, offer) in row.expect["kind"]
