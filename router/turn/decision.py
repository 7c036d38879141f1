"""The decision about a turn."""

from router.cascade.decision import Decision, Frozen, Probability
from router.turn.labels import ActionType, Handling, Kind


class TurnAlternative(Frozen):
    kind: Kind
    action_type: ActionType | None
    confidence: Probability


class Turn(Decision):
    """What a chat message wants. `kind` is always the best guess; `handling` allows for doubt."""

    kind: Kind
    action_type: ActionType | None
    reposted: bool
    handling: Handling
    alternatives: tuple[TurnAlternative, ...] = ()

    def _main_answer(self) -> object:
        return self.kind
