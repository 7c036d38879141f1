"""The description of an output's labels."""

from pathlib import Path

from router.cascade.label_set import FLAG, LabelSet
from router.output.catalog import Complexity, Intent, Shape
from router.output.rules.reading import TABLES

OUTPUT = LabelSet(
    "output",
    "classify",
    {"shape": tuple(Shape), "content_mode": FLAG, "intent": tuple(Intent), "complexity": tuple(Complexity)},
    main=("shape", "content_mode"),
    precision=0.95,
    numbers=("item_count", "time_horizon_days"),
    cues=TABLES,
    folder=Path(__file__).parent,
)
