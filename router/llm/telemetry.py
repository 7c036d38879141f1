"""Find the host's OpenTelemetry without importing it."""

import sys
from typing import Any


def configured_trace() -> Any:
    """The `opentelemetry.trace` module, or None unless the host has imported it and set a tracer provider."""
    trace = sys.modules.get("opentelemetry.trace")
    return None if trace is None or isinstance(trace.get_tracer_provider(), trace.ProxyTracerProvider) else trace
