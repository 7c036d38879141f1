"""How each reading of an output is put to the person."""

from dataclasses import dataclass

from router.output.labels import Intent, Reading


@dataclass(frozen=True)
class Wording:
    request: str

    @classmethod
    def of(cls, request: str, intent: Intent) -> "Wording":
        return cls(request)

    def label(self, reading: Reading) -> str:
        return f"{reading.shape.label} ({'items' if reading.content_mode else 'steps'})"

    def description(self, reading: Reading) -> str:
        return reading.shape.description

    def promise(self, reading: Reading) -> str:
        return "I'll give you the actual items" if reading.content_mode else "I'll give you the steps"
