"""An output's labels as the cascade sees them."""

from pathlib import Path

from router.cascade.label_set import FLAG, LabelSet
from router.output.catalog import Complexity, Intent, Shape
from router.output.rules import TABLES

OUTPUT = LabelSet(
    "output",
    "classify",
    {
        "shape": tuple(Shape),
        "content_mode": FLAG,
        "intent": tuple(Intent),
        "complexity": tuple(Complexity),
        "in_scope": FLAG,
        "revises": FLAG,
    },
    main=("shape", "content_mode"),
    precision=0.95,
    numbers=("item_count", "time_horizon_days"),
    cues=TABLES,
    folder=Path(__file__).parent,
)
