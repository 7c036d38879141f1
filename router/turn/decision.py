"""The decision about a turn."""

from pathlib import Path
from typing import Any

from router.cascade.decision import Frozen, Probability
from router.cascade.label_set import FLAG, LabelSet
from router.cascade.proposal import Labels, Option, Proposable
from router.turn.labels import STANCES, ActionType, Handling, Kind, Stance, handling_for
from router.turn.rules import TABLES
from router.turn.wording import wording

TURN = LabelSet(
    "turn",
    "triage",
    {"kind": tuple(Kind), "action_type": (*ActionType, None), "reposted": FLAG, "stance": (*Stance, None)},
    main=("kind",),
    precision=0.97,
    cues=TABLES,
    folder=Path(__file__).parent,
)

# Hardly any message is a status check, so that reading is offered only when it has some chance.
_WORTH_OFFERING = 0.05


class TurnAlternative(Frozen):
    kind: Kind
    action_type: ActionType | None
    confidence: Probability


class Turn(Proposable, label_set=TURN):
    """What a chat message wants.

    Attributes:
        kind: The best guess, however unsure.
        action_type: The work that an action asks for. None for any other kind.
        reposted: The question was asked before, or is about the conversation so far.
        stance: How it stands to the assistant's offer or running work, if at all. Check for `stop` first.
        handling: What the host should do, allowing for doubt.
        alternatives: The other kinds, likeliest first.
    """

    kind: Kind
    action_type: ActionType | None
    reposted: bool
    stance: Stance | None = None
    handling: Handling
    alternatives: tuple[TurnAlternative, ...] = ()

    def _readings(self) -> dict[Kind, ActionType | None]:
        """Each kind with its type of work. The first alternative to any work is to answer and change nothing."""
        safe: dict[Kind, ActionType | None] = {Kind.QUESTION: None} if self.kind is Kind.ACTION else {}
        return {self.kind: self.action_type} | safe | {other.kind: other.action_type for other in self.alternatives}

    def _stance_as(self, kind: Kind) -> Stance | None:
        """The stance if the person says that they meant this kind. Choosing work accepts it, and no work declines."""
        if kind is self.kind or self.stance is None:
            return self.stance
        if kind is Kind.ACTION:
            return Stance.STOP if self.stance is Stance.STOP else Stance.ACCEPT
        if self.stance is Stance.ACCEPT:
            return Stance.DECLINE if kind is Kind.GREETING else None
        return self.stance if self.stance in STANCES[kind] else None

    def _heading(self) -> Labels:
        return {"stance": self.stance} if self.stance else {}

    def _options(self) -> list[Option]:
        remote = {a.kind for a in self.alternatives if a.kind is Kind.STATUS and a.confidence < _WORTH_OFFERING}
        options: list[Option] = []
        for kind, action_type in self._readings().items():
            if kind not in remote:
                words = wording(kind, action_type, self._stance_as(kind))
                shown = words._asdict() if options else {"label": words.label}
                options.append(Option({"kind": kind, "action_type": action_type}, shown))
        return options

    def _chosen(self, labels: Labels) -> dict[str, Any]:
        kind = labels["kind"]
        reposted = self.reposted and kind is Kind.QUESTION
        # The person saw the type of work in the option's label. They were not asked about a repost.
        scores = {"kind": 1.0, "action_type": 1.0} if kind is Kind.ACTION else {"kind": 1.0}
        return {
            **labels,
            "reposted": reposted,
            "stance": self._stance_as(kind),
            "handling": handling_for(kind, reposted, self._stance_as(kind)),
            "scores": self.scores | scores if kind is self.kind else scores,
            "alternatives": tuple(
                TurnAlternative(kind=other, action_type=action_type, confidence=0.0)
                for other, action_type in self._readings().items()
                if other is not kind
            ),
        }

    def _contradiction(self) -> str | None:
        readings: list[Turn | TurnAlternative] = [self, *self.alternatives]
        if len({reading.kind for reading in readings}) < len(readings):
            return "it offers one kind twice"
        if any((reading.kind is Kind.ACTION) != (reading.action_type is not None) for reading in readings):
            return "an action has an action_type, and no other kind has one"
        if self.reposted and self.kind is not Kind.QUESTION:
            return "only a question can be reposted"
        if self.stance not in STANCES[self.kind]:
            return f"the kind {self.kind} cannot have the stance {self.stance}"
        return None
