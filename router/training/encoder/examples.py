"""What the encoder is taught: the rows of the shipped weights, and those in other languages."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from router.output.extract.estimates import NUMBER_HEADS, number_class
from router.output.odds import HEADS as OUTPUT_HEADS
from router.training import outputs, turns
from router.training.corpus import CORPUS, Row, read_labelled
from router.turn.predict import HEADS as TURN_HEADS

HEADS = {**{name: TURN_HEADS[name] for name in ("kind", "action_type", "stance")}, **OUTPUT_HEADS, **NUMBER_HEADS}
# The rows in other languages are few, and the first tiers leave all such messages to the encoder.
_OTHER_LANGUAGES = 1.3


class Example(NamedTuple):
    text: str
    context: str
    answers: Mapping[str, Sequence[str]]
    """The acceptable classes of each head that it teaches."""
    english: bool

    @property
    def weight(self) -> float:
        return 1.0 if self.english else _OTHER_LANGUAGES


def read_examples() -> list[Example]:
    languages = sorted((CORPUS / "languages").glob("*.jsonl"))
    examples = []
    for recipe, teach in ((turns.RECIPE, _turn), (outputs.RECIPE, _output)):
        for rows, english in ((recipe.read_corpus(), True), (read_labelled(languages, recipe.label_set), False)):
            for row in rows:
                answers = {head: own for head, own in teach(row, recipe.example(row).answers) if own and head in HEADS}
                context = row.exchange.assistant if recipe is turns.RECIPE else ""
                examples.append(Example(row.message.request, context, answers, english))
    return examples


def _turn(row: Row, answers: Mapping[str, Sequence[str]]) -> Iterator[tuple[str, Sequence[str]]]:
    yield from answers.items()
    edits = not {"fix_bug", "make_change"}.isdisjoint(answers["action_type"])
    # What a reply asks for depends on the offer.
    if (edits or answers["kind"] in (["greeting"], ["status"])) and answers["stance"] in ([], ["none"]):
        yield "in_scope", ["no"]


def _output(row: Row, answers: Mapping[str, Sequence[str]]) -> Iterator[tuple[str, Sequence[str]]]:
    yield from answers.items()
    if "reading" in answers:
        yield "kind", ["action", "question"]
        for head in NUMBER_HEADS:
            yield head, [number_class(head, value) for value in row.expect.get(head, ())]
