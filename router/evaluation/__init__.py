"""Score a router on labelled rows."""

from router.evaluation.report import Report
from router.evaluation.run import evaluate

__all__ = ["Report", "evaluate"]
