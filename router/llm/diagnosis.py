"""Names the cause of an SDK's error."""

import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import Any

from pydantic import BaseModel, ValidationError

from router.cascade.decision import Cause
from router.llm.failure import Failure

_ABOUT_THE_SCHEMA = re.compile(r"response_format|json_schema|output_config|json_object")
_CONTENT_POLICY = ("content_filter", "content_policy_violation")


def diagnose(error: BaseException, sdk: Any, schema: type[BaseModel]) -> Failure:
    """The failure that an error from the SDK or from validation stands for."""
    if isinstance(error, Failure):
        return error
    if isinstance(error, ValidationError):
        named = {problem["loc"][0] for problem in error.errors() if problem["loc"]}
        fields = ", ".join(name for name in schema.model_fields if name in named) or "answer"
        return Failure(Cause.INVALID, f"the reply has no valid {fields}", retry=True)
    if isinstance(error, sdk.APIStatusError):
        return _from_status(error)
    if isinstance(error, sdk.APITimeoutError):
        return Failure(Cause.TIMEOUT, "the request timed out", retry=True, outage=True)
    if isinstance(error, sdk.APIConnectionError):
        reason = type(error.__cause__ or error).__name__
        return Failure(Cause.UNAVAILABLE, f"the connection failed ({reason})", retry=True, outage=True)
    if isinstance(error, UnicodeEncodeError):
        return Failure(Cause.BAD_REQUEST, "the request or a header cannot be encoded")
    if isinstance(error, ValueError | RecursionError | sdk.APIResponseValidationError):
        return not_a_completion()
    return Failure(Cause.UNAVAILABLE, f"the client raised {type(error).__name__}")


def not_a_completion() -> Failure:
    return Failure(Cause.INVALID, "the response is not a completion: check base_url", retry=True, outage=True)


def _from_status(error: Any) -> Failure:
    status, code = error.status_code, getattr(error, "code", None)
    detail = f"HTTP {status}"
    if status in (401, 402, 403):
        return Failure(Cause.AUTH, f"{detail}: check the key and the account")
    if status == 429 and code == "insufficient_quota":
        return Failure(Cause.RATE_LIMITED, f"{detail}: the account's quota is spent", outage=True)
    if status in (408, 409, 429) or status >= 500:
        cause = {408: Cause.TIMEOUT, 429: Cause.RATE_LIMITED}.get(status, Cause.UNAVAILABLE)
        headers = error.response.headers
        retry = headers.get("x-should-retry") != "false"
        return Failure(cause, detail, retry=retry, outage=True, retry_after=_retry_after(headers))
    if code in _CONTENT_POLICY:
        return Failure(Cause.REFUSED, f"{detail}: the provider's content filter refused the request")
    if status == 404 or status < 400:
        detail += ": check the model's name and base_url"
    elif _ABOUT_THE_SCHEMA.search(str(error)):
        detail += ': the server may lack JSON-schema support, so try structured="json" or structured="text"'
    return Failure(Cause.BAD_REQUEST, detail)


def _retry_after(headers: Mapping[str, str]) -> float:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        try:
            return max(0.0, float(headers[name]) * unit)
        except (KeyError, ValueError):
            continue
    try:
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    except (KeyError, ValueError, OverflowError):
        return 0.0
