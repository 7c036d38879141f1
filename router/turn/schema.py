"""The answer that the LLM gives about a turn. A change here stales users' fixtures."""

from pydantic import BaseModel

from router.turn.labels import ActionType, Kind


class TurnAnswer(BaseModel, defer_build=True):
    kind: Kind
    action_type: ActionType | None
    reposted: bool = False
    second_kind: Kind | None
