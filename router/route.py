"""Both decisions about one message."""

from router.cascade.decision import Frozen, Usage
from router.output.decision import Output
from router.turn.decision import Turn


class Route(Frozen):
    """Both decisions about one message.

    Attributes:
        turn: What a chat host should do.
        output: What an engine should produce. None if the turn is surely a greeting or a status check.
        usage: What both spent on the LLM.
        needs_confirmation: Either one needs the person's confirmation.
    """

    turn: Turn
    output: Output | None
    usage: Usage | None = None
    needs_confirmation: bool = False

    @classmethod
    def of(cls, turn: Turn, output: Output | None) -> "Route":
        """Join a `turn` and its `output`."""
        spent = output.usage if output else None
        return cls(
            turn=turn,
            output=output,
            usage=turn.usage.plus(spent) if turn.usage else spent,
            needs_confirmation=turn.needs_confirmation or (output is not None and output.needs_confirmation),
        )

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Route):
            return NotImplemented
        return (self.turn, self.output) == (other.turn, other.output)

    def __hash__(self) -> int:
        return hash((self.turn, self.output))
